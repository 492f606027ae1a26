#pragma once

#include <concepts>

#include "runtime/compile/problem.hpp"

namespace btlang {

// What a sum can come to within the bounds of its variables.
struct SumReach {
  Wide min = 0;
  Wide max = 0;
  Wide widest_term = 0;  // The most that one term can vary by.
  Wide magnitude = 0;    // The sum of each term's largest magnitude.

  // Whether it can be compared with this bound in 64 bits, with room to spare.
  [[nodiscard]] bool fits_int(Wide bound) const {
    return magnitude + btlang::magnitude(bound) < kMaxMagnitude / 8;
  }

  void add_term(Int weight, Interval values) {
    min += Wide{weight} * values.min;
    max += Wide{weight} * values.max;
    widest_term = std::max(widest_term, weight * (Wide{values.max} - values.min));
    magnitude += Wide{weight} * std::max(-values.min, values.max);
  }
};

inline Interval bounds_of(Var var, const Problem& problem) {
  const Domain& domain = problem.variables[var.index()].domain;
  return var.negated() ? Interval{-domain.max(), -domain.min()} : Interval{domain.min(), domain.max()};
}

template <std::invocable<Var> Bounds>
SumReach reach_of(const LinearSum& sum, const Bounds& bounds) {
  SumReach reach;
  for (const auto [weight, var] : sum.vars) reach.add_term(weight, bounds(var));
  for (const WeightedLit term : sum.lits) reach.add_term(term.weight, {0, 1});
  return reach;
}

inline SumReach reach_of(const LinearSum& sum, const Problem& problem) {
  return reach_of(sum, [&](Var var) { return bounds_of(var, problem); });
}

inline bool is_difference(const LinearSum& sum) {
  return sum.lits.empty() && sum.vars.size() == 2 && sum.vars[0].weight == 1 && sum.vars[1].weight == 1;
}

// Both sides negated, so that "at most" then says "at least".
inline Linear reversed(Linear linear) {
  linear.bound = -linear.bound;
  for (WeightedVar& term : linear.sum.vars) term.var = -term.var;
  for (WeightedLit& term : linear.sum.lits) {
    term.lit = ~term.lit;
    linear.bound += term.weight;
  }
  return linear;
}

// Each "at most" that it says: two for an equation, and none for "not equal".
template <class Visit>
void for_each_side(const Linear& linear, const Visit& visit) {
  if (linear.relation != Linear::Relation::NotEqual) visit(linear);
  if (linear.relation == Linear::Relation::Equal) visit(reversed(linear));
}

}  // namespace btlang
