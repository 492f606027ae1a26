#include "runtime/search/packed/value_order.hpp"

#include "runtime/model/hash.hpp"

namespace btlang {
namespace {

using Try = SearchPhase::Try;

// For a variable that keeps its values. Rank 0 is the least.
Int value_of_rank(const Domains& domains, std::uint32_t variable, std::uint64_t rank) {
  Int found = 0;
  domains.for_each_value({Var::at(variable)}, [&](Int value) {
    found = value;
    return rank-- != 0;
  });
  return found;
}

Int nearest_to_middle(const Domains& domains, std::uint32_t variable) {
  const Wide twice_middle = Wide{domains.least(variable)} + domains.greatest(variable);
  Int nearest = domains.least(variable);
  domains.for_each_value({Var::at(variable)}, [&](Int value) {
    if (magnitude(2 * Wide{value} - twice_middle) < magnitude(2 * Wide{nearest} - twice_middle))
      nearest = value;
    return true;
  });
  return nearest;
}

Try mirrored(Try first) {
  switch (first) {
    case Try::Min: return Try::Max;
    case Try::Max: return Try::Min;
    case Try::LowerHalf: return Try::UpperHalf;
    case Try::UpperHalf: return Try::LowerHalf;
    case Try::NotMin: return Try::NotMax;
    case Try::NotMax: return Try::NotMin;
    default: return first;
  }
}

}  // namespace

ValueOrder::ValueOrder(const Problem& problem) {
  if (problem.objectives.empty()) return;
  leans_.resize(problem.variables.size());
  const Objective& objective = problem.objectives[0];
  const auto lean_with = [&](Var var) { leans_[var.index()].sign = var.negated() ? -1 : 1; };
  lean_with(objective.value.var);
  for (const WeightedVar term : objective.sum.vars) lean_with(term.var);
  for (const WeightedLit term : objective.sum.lits) {
    const Atom& atom = problem.atoms[term.lit.atom()];
    if (atom.kind == Atom::Kind::AtLeast) lean_with(term.lit.negated() ? -atom.var : atom.var);
  }
  for (const Primitive& primitive : problem.primitives) {
    const auto* lookup = std::get_if<Lookup>(&primitive);
    if (lookup == nullptr) continue;
    const Lean result = leans_[lookup->result.var.index()];
    if (result.sign != 0 && result.lookup == nullptr)
      leans_[lookup->index.var.index()] = {result.sign, lookup};
  }
}

void ValueOrder::begin(const Request& request) {
  optimising_ = request.optimise && !leans_.empty();
  seed_ = request.seed;
  draws_ = 0;
}

std::uint64_t ValueOrder::random_below(std::uint64_t limit) {
  return mix_hash(mix_hash(0, seed_), ++draws_) % limit;
}

Int ValueOrder::cheapest(const Domains& domains, Lean lean) {
  const auto cost = [&](Int key) { return lean.sign * lean.lookup->values[key]; };
  Int best = domains.min(lean.lookup->index);
  domains.for_each_value(lean.lookup->index, [&](Int key) {
    if (cost(key) < cost(best)) best = key;
    return true;
  });
  return best - lean.lookup->index.offset;
}

Range ValueOrder::choose(const Domains& domains, std::uint32_t variable) {
  const Var var = Var::at(variable);
  const Lean lean = optimising_ ? leans_[variable] : Lean{};
  if (lean.sign == 0 && seed_ != 0) return follow(domains, var, Try::Random);
  if (!domains.keeps_values(var)) return follow(domains, lean.sign < 0 ? -var : var, Try::LowerHalf);
  const Int value = lean.lookup != nullptr ? cheapest(domains, lean)
                    : lean.sign < 0        ? domains.greatest(variable)
                                           : domains.least(variable);
  return {variable, value, value};
}

Range ValueOrder::follow(const Domains& domains, Var var, Try first) {
  const std::uint32_t variable = var.index();
  if (var.negated()) first = mirrored(first);
  const Int least = domains.least(variable);
  const Int greatest = domains.greatest(variable);
  const auto only = [&](Int value) { return Range{variable, value, value}; };
  const auto half = [&](bool lower) {
    const auto middle = static_cast<Int>(floor_div<Wide>(Wide{least} + greatest, 2));
    return lower ? Range{variable, least, middle} : Range{variable, middle + 1, greatest};
  };
  const bool by_value = domains.keeps_values(var);
  switch (first) {
    case Try::Min: return only(least);
    case Try::Max: return only(greatest);
    case Try::NotMin: return {variable, least + 1, greatest};
    case Try::NotMax: return {variable, least, greatest - 1};
    case Try::Middle: return by_value ? only(nearest_to_middle(domains, variable)) : half(true);
    case Try::Median:
      return by_value ? only(value_of_rank(domains, variable, (domains.size(variable) - 1) / 2)) : half(true);
    case Try::Random:
      return by_value ? only(value_of_rank(domains, variable, random_below(domains.size(variable))))
                      : half(random_below(2) == 0);
    default: return half(first == Try::LowerHalf);
  }
}

}  // namespace btlang
