#pragma once

#include <memory>

#include "runtime/search/tree/walk.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// Knuth's Algorithm X on bit vectors, for a Problem that `work_to_restate` accepts. Null if it proves too
// large.
std::unique_ptr<Walk> make_cover_walk(const Problem& problem, InstructionSet set);

}  // namespace btlang
