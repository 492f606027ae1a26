#pragma once

#include "runtime/store/store.hpp"

namespace btlang {

class LinearNotEqualPropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  explicit LinearNotEqualPropagator(const Linear& linear) : linear_(&linear) {}

  void subscribe(Triggers& triggers) const {
    for (const WeightedVar term : linear_->sum.vars) triggers.on_fixed(View{term.var});
    for (const WeightedLit term : linear_->sum.lits) triggers.on_decided(term.lit);
    if (linear_->condition != kTrueLit) triggers.on_true(linear_->condition);
  }

  template <Store S>
  bool propagate(S& store) const {
    if (store.is_false(linear_->condition)) return true;
    Wide rest = linear_->bound;
    const WeightedVar* open_var = nullptr;
    const WeightedLit* open_lit = nullptr;
    int open = 0;
    for (const WeightedVar& term : linear_->sum.vars) {
      if (store.fixed(View{term.var})) {
        rest -= Wide{term.weight} * store.lower(term.var);
      } else {
        if (++open > 1) return true;
        open_var = &term;
      }
    }
    for (const WeightedLit& term : linear_->sum.lits) {
      if (store.is_true(term.lit)) {
        rest -= term.weight;
      } else if (!store.is_false(term.lit)) {
        if (++open > 1) return true;
        open_lit = &term;
      }
    }
    if (open == 0) return rest != 0 || store.set(~linear_->condition, LazyReason{0});
    if (!store.is_true(linear_->condition)) return true;
    if (open_lit != nullptr) {
      return (rest != 0 && rest != open_lit->weight) ||
             store.set(rest == 0 ? open_lit->lit : ~open_lit->lit, LazyReason{1});
    }
    if (rest % open_var->weight != 0) return true;
    const Int value = saturate(rest / open_var->weight);
    return store.remove(View{Var::at(open_var->var.index())}, open_var->var.negated() ? -value : value,
                        LazyReason{1});
  }

  template <class Why>
  void explain(Why& why, std::uint32_t needs_condition, Int /*needed*/) const {
    if (needs_condition != 0) why.holds(linear_->condition);
    for (const WeightedVar term : linear_->sum.vars) {
      if (why.min(View{term.var}) == why.max(View{term.var})) why.value_of(View{term.var});
    }
    for (const WeightedLit term : linear_->sum.lits) {
      if (why.is_true(term.lit)) why.holds(term.lit);
      if (why.is_true(~term.lit)) why.holds(~term.lit);
    }
  }

 private:
  const Linear* linear_;
};

}  // namespace btlang
