// Setting up a TrailStore, its atoms, and reading it.
#include "runtime/store/trail/trail_store.hpp"

#include <algorithm>

namespace btlang {

TrailStore::TrailStore(const Problem& problem, Reasons reasons) : problem_(&problem), reasons_(reasons) {
  build_or_discard(*this, [&] {
    add_problem_variables();
    resize_atoms(problem.atoms.size());
    link_problem_atoms();
  });
}

void TrailStore::add_problem_variables() {
  variables_.reserve(problem_->variables.size());
  rises_.reserve(2 * problem_->variables.size());
  for (const ProblemVariable& variable : problem_->variables) {
    poll_stop();
    add_variable(variable.domain.min(), variable.domain.max());
    VariableState& state = variables_.back();
    state.first_value = variable.first_value;
    state.first_atom = variable.first_atom;
    state.value_count = variable.value_count;
    state.only_literal = variable.only_literal;
    state.has_holes = variable.value_count == 0 && variable.domain.has_holes();
  }
}

Var TrailStore::add_variable(Int min, Int max) {
  variables_.push_back({.last_value = min});
  for (const Int bound : {min, -max}) {
    lower_.push_back(bound);
    root_lower_.push_back(bound);
    rises_.emplace_back();
    on_rise_.push_back(0);
    weakest_.push_back(kFalseLit);
    first_open_.push_back(kFalseLit);
  }
  return Var::at(variables_.size() - 1);
}

void TrailStore::resize_atoms(std::size_t count) {
  const auto grow = [](auto& items, std::size_t size, auto... value) {
    // Spare room at the start, so that the first atoms of a search do not move all the others.
    if (items.empty()) items.reserve(size + size / 8);
    grow_polling(items, size, value...);
  };
  grow(atoms_, count);
  grow(links_, count, Link::None);
  grow(positions_, count);
  grow(last_side_, count, std::uint8_t{1});
  grow(present_, count / kMaskBits + 2);
  grow(truth_, 2 * count);
  grow(on_true_, 2 * count);
  grow(stronger_, 2 * count, kFalseLit);
  grow(watches_, 2 * count);
}

void TrailStore::link_problem_atoms() {
  truth_[kTrueLit.code] = 1;
  std::vector<Lit> bounds;
  for (std::size_t index = 1; index < atoms_.size(); ++index, poll_stop()) {
    const Atom& atom = atoms_[index] = problem_->atoms[index];
    const Lit lit = Lit::of_atom(index);
    const ProblemVariable& variable = problem_->variables[atom.var.index()];
    const Domain& domain = variable.domain;
    if (atom.kind == Atom::Kind::Equal) {
      links_[index] = Link::Value;
      const bool present = domain.contains(atom.value);
      present_[index / kMaskBits] |= Mask{present} << (index % kMaskBits);
      truth_[lit.code] = static_cast<std::uint8_t>(present && domain.fixed());
      truth_[(~lit).code] = static_cast<std::uint8_t>(!present);
    } else {
      truth_[lit.code] = static_cast<std::uint8_t>(domain.min() >= atom.value);
      truth_[(~lit).code] = static_cast<std::uint8_t>(domain.max() < atom.value);
      if (!variable.only_literal && is_open(lit)) bounds.push_back(lit);
    }
  }
  std::ranges::sort(bounds, {}, polling([&](Lit lit) { return atom(lit).value; }));
  for (const Lit lit : bounds) {
    const Var var = atom(lit).var;
    links_[lit.atom()] = Link::Bound;
    chain(var, weaker_than(kFalseLit, var), lit);
    chain(var, lit, kFalseLit);
  }
  first_open_ = weakest_;
}

void TrailStore::chain(Var var, Lit weaker, Lit stronger) {
  (weaker == kTrueLit ? weakest_[var.code] : stronger_[weaker.code]) = stronger;
  (stronger == kFalseLit ? weakest_[(-var).code] : stronger_[(~stronger).code]) = ~weaker;
}

Lit TrailStore::lit_of(Fact fact) {
  if (!fact.is_bound()) return fact.lit();
  const Var var = fact.var();
  if (fact.bound() <= root_lower(var)) return kTrueLit;
  if (fact.bound() > -root_lower(-var)) return kFalseLit;
  const Int bound = before_holes(var, fact.bound());

  Lit stronger = first_open_[var.code];
  while (stronger != kFalseLit && bound_of(stronger) < bound) stronger = stronger_[stronger.code];
  Lit weaker = weaker_than(stronger, var);
  while (weaker != kTrueLit && bound_of(weaker) >= bound) {
    stronger = weaker;
    weaker = weaker_than(stronger, var);
    ++work_;
  }
  if (stronger != kFalseLit && bound_of(stronger) == bound) return stronger;

  if (free_atoms_.empty()) {
    const StopScope never_stops(nullptr);  // A search must be able to go on afterwards.
    free_atoms_.push_back(static_cast<std::uint32_t>(atoms_.size()));
    resize_atoms(atoms_.size() + 1);
  }
  const std::uint32_t index = free_atoms_.back();
  free_atoms_.pop_back();
  const Lit lit = var.negated() ? ~Lit::of_atom(index) : Lit::of_atom(index);
  atoms_[index] = {var.negated() ? 1 - bound : bound, Var::at(var.index()), Atom::Kind::AtLeast};
  links_[index] = Link::Bound;
  chain(var, weaker, lit);
  chain(var, lit, stronger);
  for (const auto& [side, next] : {std::pair(lit, stronger), std::pair(~lit, ~weaker)}) {
    const Fact meaning = fact_of(side);
    truth_[side.code] = static_cast<std::uint8_t>(holds(meaning));
    if (is_true(side)) {
      positions_[index] = position_of(meaning);
    } else if (first_open_[meaning.var().code] == next) {
      first_open_[meaning.var().code] = side;
    }
  }
  return lit;
}

Fact TrailStore::at_least(Var var, Int bound) const {
  const VariableState& variable = variables_[var.index()];
  if (!variable.only_literal) return {var, bound};
  if (var.negated()) return ~at_least(-var, saturate(1 - Wide{bound}));
  if (bound == variable.first_value + 1) return Fact(Lit::of_atom(variable.first_atom));
  return Fact(bound <= variable.first_value ? kTrueLit : kFalseLit);
}

TrailStore::Hooks& TrailStore::hooks_at(std::uint32_t& index) {
  if (index == 0) {
    index = static_cast<std::uint32_t>(hooks_.size());
    push_polling(hooks_, {});
  }
  return hooks_[index];
}

void TrailStore::track_slack(const LinearSum& sum, Int bound, Lit condition, Int reach) {
  const auto id = static_cast<std::uint32_t>(propagators_.size());
  for (const auto [weight, var] : sum.vars) {
    bound -= weight * lower(var);
    hooks_at(on_rise_[var.code]).sums.push_back({weight, id});
  }
  for (const auto [weight, lit] : sum.lits) {
    if (is_true(lit)) bound -= weight;
    if (is_open(lit)) hooks_at(on_true_[lit.code]).sums.push_back({weight, id});
  }
  slots_.push_back({bound, reach, condition, static_cast<std::uint32_t>(sum.size() + 2 * sum.vars.size())});
}

void TrailStore::install(std::unique_ptr<AnyPropagator> propagator, Cost cost) {
  const auto id = static_cast<std::uint32_t>(propagators_.size());
  propagators_.push_back(std::move(propagator));
  slots_.resize(propagators_.size());
  std::uint32_t triggers = 0;
  const auto hook = [&](std::uint32_t& index) {
    std::vector<std::uint32_t>& woken = hooks_at(index).propagators;
    if (woken.empty() || woken.back() != id) woken.push_back(id);
    ++triggers;
  };
  for (const Var var : triggers_.min_rises) hook(on_rise_[var.code]);
  for (const Var var : triggers_.becomes_fixed) hook(variables_[var.index()].on_fixed);
  for (const Var var : triggers_.loses_value) hook(variables_[var.index()].on_change);
  for (const Lit lit : triggers_.becomes_true) {
    if (is_open(lit)) hook(on_true_[lit.code]);
  }
  slots_[id].cost = cost;
  slots_[id].work += 15 + triggers * (cost >= Cost::Heavy ? 12 : 3);
  wake(id);
}

bool TrailStore::in_root_domain(Var var, Int value) const {
  return !variables_[var.index()].has_holes || problem_->variables[var.index()].domain.contains(value);
}

// The strongest bound that says the same, given the holes that the variable always had.
Int TrailStore::past_holes(Var var, Int bound) const {
  if (!variables_[var.index()].has_holes) return bound;
  const Domain& domain = problem_->variables[var.index()].domain;
  return var.negated() ? -domain.at_most(-bound) : domain.at_least(bound);
}

// The weakest such bound.
Int TrailStore::before_holes(Var var, Int bound) const { return 1 - past_holes(-var, 1 - bound); }

Mask TrailStore::values(Var var, Int base) const {
  const VariableState& variable = variables_[var.index()];
  const Mask in_bounds = bits_between(Wide{lower(var)} - base, -Wide{lower(-var)} - base);
  if (variable.value_count == 0) {
    if (!variable.has_holes) return in_bounds;
    Mask present = 0;
    for (Mask left = in_bounds; left != 0; left &= left - 1) {
      if (in_root_domain(var, base + std::countr_zero(left))) present |= left & -left;
    }
    return present;
  }
  const Int first = std::max(base, variable.first_value);
  const std::uint32_t bit = value_lit(var, first).atom();
  const std::uint32_t shift = bit % kMaskBits;
  const Mask low = present_[bit / kMaskBits] >> shift;
  const Mask high = present_[bit / kMaskBits + 1] << 1U << (kMaskBits - 1 - shift);
  return ((low | high) << static_cast<unsigned>(first - base)) & in_bounds;
}

std::size_t TrailStore::bytes() const {
  constexpr std::size_t kBytesPerAtom = 120;
  return atoms_.size() * kBytesPerAtom + 2 * clauses_.words() * sizeof(Lit) +
         trail_.capacity() * sizeof(Event) + stored_.capacity() * sizeof(Fact);
}

}  // namespace btlang
