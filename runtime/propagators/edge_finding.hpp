#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Overload checking and edge finding (Carlier and Pinson).
// Tasks that cannot overlap must fit into any window that holds them, and one that would overfill a window
// comes after all that the window holds. One of these runs each way in time.
class EdgeFindingPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  EdgeFindingPropagator(std::span<const Task> tasks, bool backwards) : backwards_(backwards) {
    for (const Task& task : tasks) windows_.push_back({.task = &task, .start = task.start});
  }

  void subscribe(Triggers& triggers) const {
    for (const Window& window : windows_) {
      triggers.on_bounds(window.task->start);
      triggers.on_min(window.task->length);
    }
  }
  [[nodiscard]] std::size_t size() const { return windows_.size() * windows_.size(); }

  template <Store S>
  bool propagate(S& store) {
    for (Window& window : windows_) {
      // A task that may grow is treated as its shortest form.
      window.length = store.min(window.task->length);
      window.start = backwards_ ? -(window.task->start + window.length) : window.task->start;
      window.earliest = store.min(window.start);
      window.deadline = window.length == 0 ? kNever : store.max(window.start) + window.length;
    }
    // The order of the last call is nearly right.
    for (auto next = windows_.begin() + 1; next < windows_.end(); ++next) {
      for (auto at = next; at != windows_.begin() && at->earliest < (at - 1)->earliest; --at)
        std::iter_swap(at, at - 1);
    }
    return std::ranges::all_of(windows_, [&](const Window& window) {
      return window.length == 0 || fill_until(store, window.deadline);
    });
  }

 private:
  static constexpr Int kNever = kMaxMagnitude;  // The deadline of a task that may occupy nothing.

  struct Window {
    const Task* task;
    View start;
    Int length = 0;
    Int earliest = 0;
    Int deadline = 0;
    // For the deadline in hand, among the tasks due by then from this one on: their total length, the
    // earliest time by which all can be done, and the first task of the subset that decides that time.
    Int total = 0;
    Int finish = 0;
    std::size_t critical = 0;
  };

  template <Store S>
  bool fill_until(S& store, Int deadline) {
    Int total = 0;
    Int finish = -kMaxMagnitude;
    std::size_t critical = 0;
    for (std::size_t at = windows_.size(); at-- > 0;) {
      Window& window = windows_[at];
      if (window.deadline <= deadline) {
        total += window.length;
        if (window.earliest + total > finish) {
          finish = window.earliest + total;
          critical = at;
        }
        if (finish > deadline) {
          return store.fail([&](auto& why) { name_due(why, at, deadline, window.earliest, finish - 1); });
        }
      }
      window.total = total;
      window.finish = finish;
      window.critical = critical;
    }
    std::size_t fullest = 0;
    Int fullest_finish = -kMaxMagnitude;
    for (std::size_t at = 0; at < windows_.size(); ++at) {
      const Window& window = windows_[at];
      if (window.deadline <= deadline) {
        if (window.earliest + window.total <= fullest_finish) continue;
        fullest = at;
        fullest_finish = window.earliest + window.total;
      } else if (window.length == 0) {
        continue;
      } else if (fullest_finish + window.length > deadline) {
        if (!put_last(store, at, fullest, deadline)) return false;
      } else if (window.total > 0 && window.earliest + window.total + window.length > deadline) {
        if (!put_last(store, at, at, deadline)) return false;
      }
    }
    return true;
  }

  // Names that the tasks due by `deadline`, from the one at `first` on, lie between these two times.
  template <class Why>
  void name_due(Why& why, std::size_t first, Int deadline, Int from, Int until) const {
    for (std::size_t at = first; at < windows_.size(); ++at) {
      const Window& window = windows_[at];
      if (window.deadline > deadline) continue;
      why.at_least(window.start, from);
      why.at_most(window.start, until - window.length);
      why.at_least(window.task->length, window.length);
    }
  }

  template <Store S>
  bool put_last(S& store, std::size_t last, std::size_t first, Int deadline) const {
    const Window& window = windows_[last];
    const Window& set = windows_[first];
    return store.set_min(window.start, set.finish, [&](auto& why) {
      const Int until = set.earliest + set.total + window.length - 1;
      why.at_least(window.start, set.earliest);
      why.at_least(window.task->length, window.length);
      name_due(why, first, deadline, set.earliest, until);
      if (set.critical != first)
        name_due(why, set.critical, deadline, windows_[set.critical].earliest, until);
    });
  }

  bool backwards_;
  std::vector<Window> windows_;  // By earliest start.
};

}  // namespace btlang
