#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// A cheap case of energetic reasoning (Erschler and Lopez), on the windows that end at the last deadline.
// The work that tasks must do after some moment has to fit between it and the last deadline, so a resource
// with little to spare cannot idle early on. One of these runs each way in time.
class EnergyPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  EnergyPropagator(const Cumulative& cumulative, bool backwards)
      : capacity_(cumulative.capacity), backwards_(backwards) {
    for (const Task& task : cumulative.tasks) loads_.push_back({.task = &task, .start = task.start});
  }

  void subscribe(Triggers& triggers) const {
    for (const Load& load : loads_) triggers.on_bounds(load.task->start);
    triggers.on_max(capacity_);
  }

  template <Store S>
  bool propagate(S& store) {
    read_tasks(store);
    const Tail tail = tightest_tail(store.max(capacity_));
    if (tail.spare < 0) return store.fail([&](auto& why) { name_tail(why, tail, nullptr); });
    return std::ranges::all_of(loads_, [&](const Load& load) {
      if (Wide{load.length - inside(load, tail)} * load.demand <= tail.spare) return true;
      const Int most_inside = inside(load, tail) + static_cast<Int>(tail.spare / load.demand);
      return store.set_max(load.start, tail.from + most_inside - load.length,
                           [&](auto& why) { name_tail(why, tail, &load); });
    });
  }

 private:
  struct Load {
    const Task* task;
    View start;
    Int length = 0;
    Int demand = 0;
    Int earliest = 0;
  };

  // The time from some moment to the last deadline.
  struct Tail {
    Int from;
    Wide spare;
  };

  template <Store S>
  void read_tasks(const S& store) {
    changes_.clear();
    deadline_ = -kMaxMagnitude;
    for (Load& load : loads_) {
      load.length = store.min(load.task->length);
      load.demand = store.min(load.task->demand);
      load.start = backwards_ ? -(load.task->start + load.length) : load.task->start;
      load.earliest = store.min(load.start);
      deadline_ = std::max(deadline_, store.max(load.start) + load.length);
      changes_.emplace_back(load.earliest + load.length, load.demand);
      changes_.emplace_back(load.earliest, -load.demand);
    }
    std::ranges::sort(changes_, std::greater<>());
  }

  // Sweeps back from the deadline over the tasks at their earliest. Of equally tight tails it takes the
  // shortest.
  [[nodiscard]] Tail tightest_tail(Int capacity) const {
    Tail sweep{deadline_, 0};
    std::optional<Tail> tightest;
    Int running = 0;
    for (const auto& [moment, change] : changes_) {
      sweep = {moment, sweep.spare + Wide{sweep.from - moment} * (capacity - running)};
      running += change;
      if (change < 0 && moment < deadline_ && (!tightest || sweep.spare < tightest->spare)) tightest = sweep;
    }
    return tightest.value_or(sweep);
  }

  static Int inside(const Load& load, Tail tail) {
    return std::clamp<Int>(load.earliest + load.length - tail.from, 0, load.length);
  }

  template <class Why>
  void name_tail(Why& why, Tail tail, const Load* moved) const {
    why.max_of(capacity_);
    for (const Load& load : loads_) {
      if (&load != moved && (inside(load, tail) == 0 || load.demand == 0)) continue;
      if (&load != moved) why.at_least(load.start, tail.from + inside(load, tail) - load.length);
      why.at_most(load.start, deadline_ - load.length);
      why.at_least(load.task->length, load.length);
      why.at_least(load.task->demand, load.demand);
    }
  }

  View capacity_;
  bool backwards_;
  std::vector<Load> loads_;
  std::vector<std::pair<Int, Int>> changes_;
  Int deadline_ = 0;
};

}  // namespace btlang
