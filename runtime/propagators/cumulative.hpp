#pragma once

#include <algorithm>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Time-tabling: adds up the times at which each task must be running, and keeps tasks off the full ones.
// Explanations are pointwise (Schutt, Feydy, Stuckey and Wallace), which makes them general.
class CumulativePropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  explicit CumulativePropagator(const Cumulative& cumulative)
      : tasks_(cumulative.tasks), capacity_(cumulative.capacity), parts_(tasks_.size()) {}

  void subscribe(Triggers& triggers) const {
    for (const Task& task : tasks_) {
      triggers.on_bounds(task.start);
      triggers.on_min(task.length);
      triggers.on_min(task.demand);
    }
    triggers.on_max(capacity_);
  }

  template <Store S>
  bool propagate(S& store) {
    build_profile(store);
    if (profile_.empty()) return true;
    const Stretch peak = *std::ranges::max_element(profile_, {}, &Stretch::load);
    const Int load = std::min(peak.load, store.max(capacity_) + 1);
    const Int moment = peak.begin + (peak.end - peak.begin) / 2;
    if (!store.set_min(capacity_, load, [&](auto& why) { name_load(why, moment, moment, load, kNoTask); }))
      return false;
    const Int capacity = store.max(capacity_);
    for (std::size_t task = 0; task < tasks_.size(); ++task) {
      if (peak.load + store.max(tasks_[task].demand) <= capacity) continue;
      if (!push_later(store, task) || !push_earlier(store, task) || !shrink(store, task)) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t kNoTask = SIZE_MAX;
  // Beyond this many steps of its own length, a task jumps a stretch at once.
  static constexpr Int kMostSteps = 4;

  // What a task was known to need when the profile was built. It surely runs from `begin` to before `end`.
  struct Part {
    Int begin;
    Int end;
    Int length;
    Int demand;
  };

  struct Stretch {
    Int begin;
    Int end;
    Int load;
  };

  template <Store S>
  void build_profile(const S& store) {
    changes_.clear();
    for (std::size_t at = 0; at < tasks_.size(); ++at) {
      const Task& task = tasks_[at];
      const Int length = store.min(task.length);
      const Part part = parts_[at] = {store.max(task.start), store.min(task.start) + length, length,
                                      store.min(task.demand)};
      if (part.begin >= part.end || part.demand == 0) continue;
      changes_.emplace_back(part.begin, part.demand);
      changes_.emplace_back(part.end, -part.demand);
    }
    std::ranges::sort(changes_, {}, &std::pair<Int, Int>::first);
    profile_.clear();
    Int load = 0;
    for (std::size_t at = 0; at + 1 < changes_.size(); ++at) {
      load += changes_[at].second;
      if (changes_[at].first < changes_[at + 1].first && load > 0) {
        profile_.push_back({changes_[at].first, changes_[at + 1].first, load});
      }
    }
  }

  [[nodiscard]] Int load_of_others(const Stretch& stretch, std::size_t task) const {
    const Part& part = parts_[task];
    return stretch.load - (part.begin <= stretch.begin && stretch.end <= part.end ? part.demand : 0);
  }

  // Names tasks that run from `first` through `last` and need `load` together.
  template <class Why>
  void name_load(Why& why, Int first, Int last, Int load, std::size_t except) const {
    for (std::size_t at = 0; at < tasks_.size() && load > 0; ++at) {
      const Part& part = parts_[at];
      if (at == except || part.begin > first || part.end <= last || part.demand == 0) continue;
      why.at_most(tasks_[at].start, first);
      why.at_least(tasks_[at].start, last + 1 - part.length);
      why.at_least(tasks_[at].length, part.length);
      why.at_least(tasks_[at].demand, part.demand);
      load -= part.demand;
    }
  }

  // Names why the task, with this demand, finds no room from `first` through `last`.
  template <class Why>
  void name_no_room(Why& why, std::size_t task, Int demand, Int first, Int last) const {
    why.max_of(capacity_);
    name_load(why, first, last, why.max(capacity_) + 1 - demand, task);
  }

  template <class Why>
  void name_blocked(Why& why, std::size_t task, Int first, Int last) const {
    why.at_least(tasks_[task].length, parts_[task].length);
    why.at_least(tasks_[task].demand, parts_[task].demand);
    name_no_room(why, task, parts_[task].demand, first, last);
  }

  template <Store S>
  bool push_later(S& store, std::size_t task) const {
    const View start = tasks_[task].start;
    const Int length = parts_[task].length;
    const Int room = store.max(capacity_) - parts_[task].demand;
    if (length == 0 || store.fixed(start)) return true;
    auto stretch = std::ranges::upper_bound(profile_, store.min(start), {}, &Stretch::end);
    for (; stretch != profile_.end() && stretch->begin < store.min(start) + length; ++stretch) {
      if (load_of_others(*stretch, task) <= room) continue;
      while (store.min(start) < stretch->end) {
        const Int first = std::min(stretch->end, store.min(start) + length) - 1;
        const Int last = (stretch->end - first) / kMostSteps > length ? stretch->end - 1 : first;
        const auto blocked = [&](auto& why) {
          why.at_least(start, first + 1 - length);
          name_blocked(why, task, first, last);
        };
        if (!store.set_min(start, last + 1, blocked)) return false;
      }
    }
    return true;
  }

  template <Store S>
  bool push_earlier(S& store, std::size_t task) const {
    const View start = tasks_[task].start;
    const Int length = parts_[task].length;
    const Int room = store.max(capacity_) - parts_[task].demand;
    if (length == 0 || store.fixed(start)) return true;
    auto stretch = std::make_reverse_iterator(
        std::ranges::lower_bound(profile_, store.max(start) + length, {}, &Stretch::begin));
    for (; stretch != profile_.rend() && stretch->end > store.max(start); ++stretch) {
      if (load_of_others(*stretch, task) <= room) continue;
      while (store.max(start) + length > stretch->begin) {
        const Int last = std::max(stretch->begin, store.max(start));
        const Int first = (last - stretch->begin) / kMostSteps > length ? stretch->begin : last;
        const auto blocked = [&](auto& why) {
          why.at_most(start, last);
          name_blocked(why, task, first, last);
        };
        if (!store.set_max(start, first - length, blocked)) return false;
      }
    }
    return true;
  }

  // Cuts a length or a demand that would not fit, which is how an optional task is left out.
  template <Store S>
  bool shrink(S& store, std::size_t at) const {
    const Task& task = tasks_[at];
    if (store.fixed(task.length) && store.fixed(task.demand)) return true;
    const Int latest = store.max(task.start);
    const Int earliest = store.min(task.start);
    auto stretch = std::ranges::upper_bound(profile_, latest, {}, &Stretch::end);
    for (; stretch != profile_.end() && stretch->begin < earliest + store.max(task.length); ++stretch) {
      const Int moment = std::max(stretch->begin, latest);
      const Int room = std::max<Int>(store.max(capacity_) - load_of_others(*stretch, at), 0);
      const auto crowded = [&](View cause, Int least) {
        return [&, cause, least](auto& why) {
          why.at_least(task.start, earliest);
          why.at_most(task.start, moment);
          why.at_least(cause, least);
          name_no_room(why, at, room + 1, moment, moment);
        };
      };
      if (store.min(task.demand) > room) {
        return store.set_max(task.length, moment - earliest, crowded(task.demand, room + 1));
      }
      if (store.min(task.length) > moment - earliest &&
          !store.set_max(task.demand, room, crowded(task.length, moment - earliest + 1))) {
        return false;
      }
    }
    return true;
  }

  std::span<const Task> tasks_;
  View capacity_;
  std::vector<Part> parts_;
  std::vector<std::pair<Int, Int>> changes_;
  std::vector<Stretch> profile_;
};

}  // namespace btlang
