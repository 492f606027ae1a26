// Lets long work anywhere in lang/ end early, without passing a flag through every walk over a value.
#pragma once

#include <cstddef>
#include <utility>

#include "runtime/model/stop_flag.hpp"

namespace btlang {

// While one lasts, heed_stop() on its thread looks at its flag, which may be null.
class StopScope {
 public:
  explicit StopScope(const StopFlag* flag) : outer_(std::exchange(current_, flag)) {}
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope() { current_ = outer_; }

  static const StopFlag* current() { return current_; }

 private:
  static constinit inline thread_local const StopFlag* current_ = nullptr;
  const StopFlag* outer_;
};

// Throws Stopped if the flag is raised.
void heed_stop();

// For a loop of short steps, which counts them from 0.
inline void heed_stop_at(std::size_t step) {
  constexpr std::size_t kStride = 64;
  if (step % kStride == kStride / 8) heed_stop();
}

}  // namespace btlang
