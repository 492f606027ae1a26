#pragma once

#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

namespace btlang {

// As many threads as are wanted and can be had.
class Threads {
 public:
  explicit Threads(unsigned wanted) : count_(static_cast<unsigned>(tbb::this_task_arena::max_concurrency())) {
    // oneTBB gets slower with each arena that a process has made, so the caller's serves where it can.
    if (wanted >= count_) return;
    count_ = std::max(wanted, 1U);
    arena_.emplace(static_cast<int>(count_));
  }

  [[nodiscard]] unsigned count() const { return count_; }

  // The tasks that this starts run on these threads.
  template <class Function>
  void execute(const Function& function) {
    arena_ ? arena_->execute(function) : function();
  }

 private:
  unsigned count_;
  std::optional<tbb::task_arena> arena_;
};

}  // namespace btlang
