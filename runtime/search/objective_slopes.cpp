#include "runtime/search/objective_slopes.hpp"

namespace btlang {

std::vector<Slope> objective_slopes(const Objective& objective, const Problem& problem) {
  std::vector<Slope> slopes(problem.variables.size());
  const auto rises_with = [&](Var var) { slopes[var.index()].sign = var.negated() ? -1 : 1; };
  rises_with(objective.value.var);
  for (const WeightedVar term : objective.sum.vars) rises_with(term.var);
  for (const WeightedLit term : objective.sum.lits) {
    const Atom& atom = problem.atoms[term.lit.atom()];
    if (atom.kind == Atom::Kind::AtLeast) rises_with(term.lit.negated() ? -atom.var : atom.var);
  }
  for (const Primitive& primitive : problem.primitives) {
    const auto* lookup = std::get_if<Lookup>(&primitive);
    if (lookup == nullptr) continue;
    const Slope result = slopes[lookup->result.var.index()];
    if (result.sign != 0 && result.lookup == nullptr)
      slopes[lookup->index.var.index()] = {result.sign, lookup};
  }
  return slopes;
}

}  // namespace btlang
