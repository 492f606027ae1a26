#pragma once

#include <algorithm>

#include "runtime/search/learning/tuning.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

// Runs a propagator that correctness does not depend on, less and less often while it finds no conflict.
template <Propagator P>
class WhileUseful {
 public:
  static constexpr Cost kCost = P::kCost;

  explicit WhileUseful(P propagator) : propagator_(std::move(propagator)) {}

  void subscribe(Triggers& triggers) const { propagator_.subscribe(triggers); }

  template <Store S>
  bool propagate(S& store) {
    // What it finds near the root, it finds for the whole search.
    if constexpr (requires { store.level(); }) skipped_ = store.level() <= 1 ? kMostSkips : skipped_;
    if (skipped_ < std::min(fruitless_ / kRunsPerSkip, kMostSkips)) {
      ++skipped_;
      return true;
    }
    skipped_ = 0;
    std::size_t before = 0;
    if constexpr (requires { store.trail_size(); }) before = store.trail_size();
    const bool consistent = propagator_.propagate(store);
    if constexpr (requires { store.trail_size(); })
      if (store.trail_size() != before) fruitless_ -= std::min<std::uint32_t>(fruitless_, KNOB("FP", 0));
    fruitless_ = consistent ? std::min(fruitless_ + 1, kRunsPerSkip * kMostSkips) : fruitless_ / 2;
    return consistent;
  }

 private:
  static constexpr std::uint32_t kRunsPerSkip = 16;
  static constexpr std::uint32_t kMostSkips = 200;

  P propagator_;
  std::uint32_t fruitless_ = 0;
  std::uint32_t skipped_ = 0;
};

}  // namespace btlang
