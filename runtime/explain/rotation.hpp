#pragma once

#include "runtime/explain/suspects.hpp"

namespace btlang {

// Takes members that cannot all hold, and values that break only the last. Returns those that it shows to be
// needed too, without solving anything, and leaves the values as they were.
//
// If changing one variable mends the broken member and breaks just one other, that other is needed, and the
// same can be asked of it. This is known as model rotation (Marques-Silva and Lynce, 2011).
Suspects::Set needed_by_rotation(const Suspects& suspects, std::span<const std::uint32_t> members,
                                 std::span<Int> values);

}  // namespace btlang
