#include "runtime/search/objective_slopes.hpp"

namespace btlang {

std::vector<Lean> leans_towards(const Objective& objective, const Problem& problem) {
  std::vector<Lean> leans(problem.variables.size());
  const auto lean_with = [&](Var var) { leans[var.index()].sign = var.negated() ? -1 : 1; };
  lean_with(objective.value.var);
  for (const WeightedVar term : objective.sum.vars) lean_with(term.var);
  for (const WeightedLit term : objective.sum.lits) {
    const Atom& atom = problem.atoms[term.lit.atom()];
    if (atom.kind == Atom::Kind::AtLeast) lean_with(term.lit.negated() ? -atom.var : atom.var);
  }
  for (const Primitive& primitive : problem.primitives) {
    const auto* lookup = std::get_if<Lookup>(&primitive);
    if (lookup == nullptr) continue;
    const Lean result = leans[lookup->result.var.index()];
    if (result.sign != 0 && result.lookup == nullptr)
      leans[lookup->index.var.index()] = {result.sign, lookup};
  }
  return leans;
}

}  // namespace btlang
