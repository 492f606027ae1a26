#pragma once

#include <cstddef>

#include "runtime/model/stopping.hpp"

namespace btlang {

// For a loop of short steps, which counts them from 0. Most loops are over a few items, and never poll.
inline void poll_stop_at(std::size_t step) {
  constexpr std::size_t kStride = 64;
  if (step % kStride == kStride / 8) poll_stop();
}

}  // namespace btlang
