#include "runtime/compile/choice_costs.hpp"

#include <algorithm>

#include "runtime/compile/function_encoding.hpp"
#include "runtime/compile/thresholds.hpp"

namespace btlang {
namespace {

// For each value from the variable's least. Nothing unless each that it can take costs something.
std::optional<std::vector<Int>> costs_of(ProblemBuilder& builder, View view,
                                         std::span<const WeightedLit> terms) {
  if (terms.size() < 2 || builder.width(view) > threshold::kValuesInMap) return std::nullopt;
  std::vector<Int> costs;
  for (Int value = builder.min(view); value <= builder.max(view); ++value) {
    Wide cost = 0;
    for (const auto [weight, lit] : terms) {
      if (builder.problem().atoms[lit.atom()].holds_at(value) != lit.negated()) cost += weight;
    }
    if (cost > kMaxMagnitude || (cost == 0 && builder.contains(view, value))) return std::nullopt;
    costs.push_back(static_cast<Int>(cost));
  }
  return costs;
}

}  // namespace

LinearForm with_costs_by_variable(ProblemBuilder& builder, const LinearForm& form) {
  Linear linear = form.normalised(builder);
  LinearForm merged = LinearForm().add(-linear.bound);
  for (const auto [weight, var] : linear.sum.vars) merged.add(weight, View{var});
  const auto variable_of = [&](WeightedLit term) { return builder.problem().atoms[term.lit.atom()].var; };
  std::vector<WeightedLit>& lits = linear.sum.lits;
  std::ranges::stable_sort(lits, {}, variable_of);
  for (auto first = lits.begin(); first != lits.end();) {
    const View view{variable_of(*first)};
    const std::span<const WeightedLit> terms(
        first, std::ranges::upper_bound(first, lits.end(), view.var, {}, variable_of));
    if (auto costs = costs_of(builder, view, terms)) {
      merged.add(1, add_lookup(builder, view + -builder.min(view), std::move(*costs)));
    } else {
      for (const auto [weight, lit] : terms) merged.add(weight, lit);
    }
    first += std::ssize(terms);
  }
  return merged;
}

}  // namespace btlang
