#pragma once

#include <algorithm>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Bounds consistency for alldifferent, by Hall intervals (Puget).
// Among items that all differ, k of them inside an interval of k values use it up, so the others start
// beyond it. One of these runs in each direction.
class HallIntervalPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  HallIntervalPropagator(std::span<const View> items, bool backwards) {
    for (const View item : items) spans_.push_back({backwards ? -item : item});
  }

  void subscribe(Triggers& triggers) const {
    for (const Span& span : spans_) triggers.on_bounds(span.item);
  }
  [[nodiscard]] std::size_t size() const { return 8 * spans_.size(); }

  // Gives each item, by rising maximum, the lowest free value. A run of taken values that ends at the
  // maximum in hand is used up.
  template <Store S>
  bool propagate(S& store) {
    for (Span& span : spans_) span = {span.item, store.min(span.item), store.max(span.item)};
    std::ranges::sort(spans_, {}, &Span::max);
    taken_.clear();
    used_up_.clear();
    for (Span& span : spans_) {
      const auto full = std::ranges::lower_bound(used_up_, span.min, {}, &Interval::max);
      if (full != used_up_.end() && full->contains(span.min)) {
        const auto crowded_out = [&](auto& why) {
          why.at_least(span.item, full->min);
          name_inside(why, *full, &span);
        };
        if (!store.set_min(span.item, full->max + 1, crowded_out)) return false;
      }
      const Interval run = take_from(span.min);
      if (run.max > span.max)
        return store.fail([&](auto& why) { name_inside(why, {run.min, span.max}, &span + 1); });
      if (run.max < span.max) continue;
      while (!used_up_.empty() && used_up_.back().min >= run.min) used_up_.pop_back();
      used_up_.push_back(run);
    }
    return true;
  }

 private:
  struct Span {
    View item;
    Int min = 0;
    Int max = 0;
  };

  // Returns the run of taken values that the one now taken lies in.
  Interval take_from(Int min) {
    auto run = std::ranges::lower_bound(taken_, min - 1, {}, &Interval::max);
    if (run != taken_.end() && run->min <= min) {
      ++run->max;
    } else {
      run = taken_.insert(run, {min, min});
    }
    if (run + 1 != taken_.end() && (run + 1)->min - 1 == run->max) {
      run->max = (run + 1)->max;
      taken_.erase(run + 1);
    }
    return *run;
  }

  template <class Why>
  void name_inside(Why& why, Interval interval, const Span* end) const {
    for (const Span* span = spans_.data(); span != end && span->max <= interval.max; ++span) {
      if (span->min < interval.min) continue;
      why.at_least(span->item, interval.min);
      why.at_most(span->item, interval.max);
    }
  }

  std::vector<Span> spans_;
  std::vector<Interval> taken_;
  std::vector<Interval> used_up_;
};

}  // namespace btlang
