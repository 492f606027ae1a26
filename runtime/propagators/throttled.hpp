#pragma once

#include <algorithm>

#include "runtime/store/store.hpp"

namespace btlang {

// Runs a redundant propagator less and less often while it finds nothing.
template <Propagator P>
class Throttled {
 public:
  static constexpr Cost kCost = P::kCost;

  // Each run that prunes makes up for `pruning_credit` that find nothing, and a conflict for half of all.
  explicit Throttled(P propagator, std::uint32_t pruning_credit = 0)
      : propagator_(std::move(propagator)), pruning_credit_(pruning_credit) {}

  void subscribe(Triggers& triggers) const { propagator_.subscribe(triggers); }

  template <Store S>
  bool propagate(S& store) {
    if (!is_near_root(store) && skipped_++ < fruitless_ / kRunsPerSkip) return true;
    skipped_ = 0;
    const std::size_t changes = changes_in(store);
    const bool consistent = propagator_.propagate(store);
    fruitless_ = consistent ? std::min(fruitless_ + 1, kRunsPerSkip * kMostSkips) : fruitless_ / 2;
    if (changes_in(store) != changes) fruitless_ -= std::min(fruitless_, pruning_credit_);
    return consistent;
  }

 private:
  static constexpr std::uint32_t kRunsPerSkip = 16;
  static constexpr std::uint32_t kMostSkips = 200;

  // What it finds there, it finds for the whole search.
  template <Store S>
  static bool is_near_root(const S& store) {
    if constexpr (requires { store.level(); }) return store.level() <= 1;
    return false;
  }

  template <Store S>
  static std::size_t changes_in(const S& store) {
    if constexpr (requires { store.trail_size(); }) return store.trail_size();
    return 0;
  }

  P propagator_;
  std::uint32_t pruning_credit_;
  std::uint32_t fruitless_ = 0;
  std::uint32_t skipped_ = 0;
};

}  // namespace btlang
