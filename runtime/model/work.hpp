#pragma once

#include <cstdint>

namespace btlang {

// Deterministic time: effort counted from what the code does, so that runs repeat. A unit takes roughly a
// nanosecond.
using Work = std::uint64_t;
inline constexpr Work kMillisecondOfWork = 1'000'000;

}  // namespace btlang
