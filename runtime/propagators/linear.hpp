#pragma once

#include <algorithm>

#include "runtime/store/store.hpp"

namespace btlang {

// Bounds propagation: if the condition holds, the sum is at most the bound. Number is Int where that cannot
// overflow, else Wide.
template <class Number>
class Inequality {
 public:
  Inequality(LinearSum sum, Number bound, Lit condition)
      : sum_(std::move(sum)), bound_(bound), condition_(condition) {
    std::ranges::stable_sort(sum_.lits, std::greater<>(), &WeightedLit::weight);
  }

  [[nodiscard]] const LinearSum& sum() const { return sum_; }
  // Its hints run from 0 to below this.
  [[nodiscard]] std::uint32_t hint_count() const { return static_cast<std::uint32_t>(sum_.size() + 1); }

  void subscribe(Triggers& triggers) const {
    for (const WeightedVar term : sum_.vars) triggers.min_rises.push_back(term.var);
    for (const WeightedLit term : sum_.lits) triggers.on_true(term.lit);
    if (condition_ != kTrueLit) triggers.on_true(condition_);
  }

  template <Store S>
  [[nodiscard]] Number slack(const S& store) const {
    Number slack = bound_;
    for (const auto [weight, var] : sum_.vars) slack -= Number{weight} * store.lower(var);
    for (const auto [weight, lit] : sum_.lits) slack -= store.is_true(lit) ? weight : 0;
    return slack;
  }

  // `slack` may be out of date on the high side. The store gets hints from `first_hint` on.
  template <Store S>
  bool enforce(S& store, Number slack, std::uint32_t first_hint = 0) const {
    if (slack < 0) return store.set(~condition_, LazyReason{first_hint + hint_count() - 1});
    if (!store.is_true(condition_)) return true;
    std::uint32_t hint = first_hint;
    for (const auto [weight, var] : sum_.vars) {
      const Int min = store.lower(var);
      if ((-Number{store.lower(-var)} - min) * weight > slack) {
        const auto max = static_cast<Int>(min + (weight == 1 ? slack : slack / weight));
        if (!store.raise(-var, -max, LazyReason{hint})) return false;
      }
      ++hint;
    }
    for (const auto [weight, lit] : sum_.lits) {
      if (weight <= slack) break;
      if (!store.is_true(lit) && !store.set(~lit, LazyReason{hint})) return false;
      ++hint;
    }
    return true;
  }

  // Names no more than it takes to overshoot the bound by 1.
  template <class Why>
  void explain(Why& why, std::uint32_t hint, Int needed) const {
    const std::size_t var_count = sum_.vars.size();
    Number excess = -bound_ - 1;
    if (hint < sum_.size()) {
      why.holds(condition_);
      excess += hint < var_count ? sum_.vars[hint].weight * (1 - Number{needed})
                                 : sum_.lits[hint - var_count].weight;
    }
    for (std::size_t at = 0; at < var_count; ++at) {
      if (at != hint) excess += Number{sum_.vars[at].weight} * why.min(View{sum_.vars[at].var});
    }
    for (const auto [weight, lit] : sum_.lits) excess += why.is_true(lit) ? weight : 0;

    for (std::size_t at = sum_.lits.size(); at-- > 0;) {
      const auto [weight, lit] = sum_.lits[at];
      if (!why.is_true(lit) || why.is_true_at_root(lit)) continue;
      if (weight <= excess) {
        excess -= weight;
      } else {
        why.holds(lit);
      }
    }
    for (std::size_t at = 0; at < var_count; ++at) {
      if (at == hint) continue;
      const View view{sum_.vars[at].var};
      const Int weight = sum_.vars[at].weight;
      const Int min = why.min(view);
      const Number risen = Number{min} - why.root_min(view);
      const Number eased = excess < weight ? 0 : std::min(risen, excess / weight);
      excess -= eased * weight;
      if (eased != risen) why.at_least(view, static_cast<Int>(min - eased));
    }
  }

 private:
  LinearSum sum_;
  Number bound_;
  Lit condition_;
};

// Adds the sum up on each call.
template <class Number>
class LinearPropagator : public Inequality<Number> {
 public:
  static constexpr Cost kCost = Cost::Linear;
  using Inequality<Number>::Inequality;

  template <Store S>
  bool propagate(S& store) const {
    return this->enforce(store, this->slack(store));
  }
};

// For a store that keeps the slack up to date itself.
class TrackedLinearPropagator : public Inequality<Int> {
 public:
  static constexpr Cost kCost = Cost::Linear;
  using Inequality::Inequality;

  template <Store S>
  bool propagate(S& store) const {
    return enforce(store, store.slack());
  }
};

}  // namespace btlang
