#pragma once

#include <atomic>

namespace btlang {

// Asks a run to end early. Raising it is safe from any thread and from a signal handler.
class StopFlag {
 public:
  StopFlag() = default;
  // Also counts as raised whenever `parent` is.
  explicit StopFlag(const StopFlag* parent) : parent_(parent) {}

  void raise() { raised_.store(true, std::memory_order_relaxed); }

  [[nodiscard]] bool raised() const {
    for (const StopFlag* flag = this; flag != nullptr; flag = flag->parent_) {
      if (flag->raised_.load(std::memory_order_relaxed)) return true;
    }
    return false;
  }

 private:
  std::atomic<bool> raised_ = false;
  const StopFlag* parent_ = nullptr;
};

// Thrown by work that has nothing to show for a part, such as building a model.
struct Stopped {};

inline void throw_if_raised(const StopFlag* flag) {
  if (flag != nullptr && flag->raised()) throw Stopped{};
}

}  // namespace btlang
