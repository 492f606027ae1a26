#include "runtime/compile/problem_builder.hpp"

#include <algorithm>
#include <cassert>

#include "runtime/compile/linear_sums.hpp"

namespace btlang {
namespace {

// What constraints.hpp promises of each primitive, and the propagators rely on.
struct Invariant {
  const ProblemBuilder& builder;

  static bool by_value(std::span<const View> views) {
    return std::ranges::none_of(views, [](View view) { return view.var.negated(); });
  }
  [[nodiscard]] bool is_key(View view, std::size_t size) const {
    return !view.var.negated() && builder.min(view) >= 0 && builder.max(view) < static_cast<Int>(size);
  }

  bool operator()(const Linear& linear) const {
    const auto is_positive = [](const auto& term) { return term.weight > 0; };
    return std::ranges::all_of(linear.sum.vars, is_positive) &&
           std::ranges::all_of(linear.sum.lits, is_positive);
  }
  bool operator()(const AllDifferent& group) const { return by_value(group.items); }
  bool operator()(const Lookup& lookup) const { return is_key(lookup.index, lookup.values.size()); }
  bool operator()(const Element& element) const {
    return is_key(element.index, element.items.size()) && by_value(element.items);
  }
  bool operator()(const Product& product) const {
    return builder.min(product.left) >= 0 && builder.min(product.right) >= 0;
  }
  bool operator()(const Circuit& circuit) const {
    return std::ranges::all_of(circuit.next, [&](View next) { return is_key(next, circuit.next.size()); });
  }
  bool operator()(const auto& /*other*/) const { return true; }
};

}  // namespace

Domain transformed(const Domain& domain, bool negate, Wide shift) {
  const auto moved = [&](Interval each) {
    return Interval{std::max(saturate((negate ? -Wide{each.max} : each.min) + shift), -kMaxMagnitude),
                    std::min(saturate((negate ? -Wide{each.min} : each.max) + shift), kMaxMagnitude)};
  };
  if (domain.empty()) return {};
  if (!domain.has_holes()) {
    const Interval only = moved(domain.intervals()[0]);
    return {only.min, only.max};
  }
  std::vector<Interval> intervals;
  for (const Interval each : domain.intervals()) intervals.push_back(moved(each));
  return Domain::of_intervals(std::move(intervals));
}

ProblemBuilder::ProblemBuilder(const Presolved& presolved, Form form) : parameters_(&presolved.parameters()) {
  const Model& model = presolved.model();
  problem_.model = &model;
  problem_.structure = presolved.structure();
  problem_.form = form;
  problem_.atoms.emplace_back();
  problem_.variables.reserve(model.variables.size());
}

View ProblemBuilder::add_variable(Domain domain, Role role) {
  if (domain.empty()) throw Impossible{};
  poll_stop();
  const Var var = Var::at(problem_.variables.size());
  const bool two_values = Wide{domain.max()} - domain.min() == 1;
  switches_.push_back(two_values ? add_atom({domain.max(), var, Atom::Kind::AtLeast}) : kTrueLit);
  comparisons_.push_back(0);
  push_polling(problem_.variables, {.domain = std::move(domain), .role = role});
  // This is provisional: the flag is cleared at the end for variables that are read as numbers.
  if (two_values) {
    problem_.variables.back().first_value = min(View{var});
    problem_.variables.back().only_literal = true;
    problem_.variables.back().first_atom = switches_.back().atom();
  }
  return {var};
}

Lit ProblemBuilder::add_literal(Role role) { return at_least(add_variable({0, 1}, role), 1); }

View ProblemBuilder::constant(Int value) {
  if (!zero_) zero_ = add_variable({0, 0}).var;
  return {*zero_, value};
}

Lit ProblemBuilder::add_atom(Atom atom) {
  assert(!atom.var.negated());
  poll_stop();
  push_polling(problem_.atoms, atom);
  return Lit::of_atom(problem_.atoms.size() - 1);
}

Interval ProblemBuilder::bounds(View view) const {
  const Interval plain = bounds_of(view.var, problem_);
  return {plain.min + view.offset, plain.max + view.offset};
}

std::uint64_t ProblemBuilder::width(View view) const {
  return static_cast<std::uint64_t>(Wide{max(view)} - min(view) + 1);
}

bool ProblemBuilder::contains(View view, Int value) const {
  return bounds(view).contains(value) &&
         stored_domain(view.var).contains(view.var.negated() ? view.offset - value : value - view.offset);
}

Domain ProblemBuilder::domain(View view) const {
  return transformed(stored_domain(view.var), view.var.negated(), view.offset);
}

void ProblemBuilder::narrow(View view, const Domain& allowed) {
  const bool negated = view.var.negated();
  Domain& stored = problem_.variables[view.var.index()].domain;
  stored.intersect(transformed(allowed, negated, negated ? view.offset : -view.offset));
  if (stored.empty()) throw Impossible{};
}

bool ProblemBuilder::keep_values(View view, std::uint64_t most) {
  if (keeps_values(view)) return true;
  const std::uint64_t count = width(view);
  if (count > most || problem_.atoms.size() + count > parameters_->value_atoms_in_all) return false;
  const Var var = Var::at(view.var.index());
  ProblemVariable& variable = problem_.variables[var.index()];
  variable.only_literal = false;
  variable.value_count = static_cast<std::uint32_t>(count);
  variable.first_atom = static_cast<std::uint32_t>(problem_.atoms.size());
  variable.first_value = variable.domain.min();
  for (Int value = variable.domain.min(); value <= variable.domain.max(); ++value) {
    add_atom({value, var, Atom::Kind::Equal});
  }
  return true;
}

Lit ProblemBuilder::at_least(View view, Wide value) {
  if (value <= min(view)) return kTrueLit;
  if (value > max(view)) return kFalseLit;
  if (view.var.negated()) return ~at_least(-view, 1 - value);
  if (switches_[view.var.index()] != kTrueLit) return switches_[view.var.index()];
  const Int bound = stored_domain(view.var).at_least(static_cast<Int>(value - view.offset));
  const auto [entry, fresh] = bound_lits_.try_emplace({view.var.code, bound});
  if (fresh) entry->second = add_atom({bound, view.var, Atom::Kind::AtLeast});
  return entry->second;
}

Lit ProblemBuilder::equals(View view, Int value) {
  if (!contains(view, value)) return kFalseLit;
  if (fixed(view)) return kTrueLit;
  if (view.var.negated()) return equals(-view, -value);
  const std::pair<std::uint64_t, Int> key(view.var.code, value - view.offset);
  std::uint32_t& comparisons = comparisons_[view.var.index()];
  if (const auto known = comparisons == 0 ? equality_lits_.end() : equality_lits_.find(key);
      known != equality_lits_.end())
    return known->second;
  if (switches_[view.var.index()] != kTrueLit && !keeps_values(view))
    return value == max(view) ? at_least(view, value) : at_most(view, value);
  const std::uint64_t most =
      std::max(parameters_->values_when_compared, comparisons * parameters_->values_per_comparison);
  if (keep_values(view, most)) return problem_.value_lit(view, value);
  ++comparisons;
  const Lit not_below = at_least(view, value);
  const Lit not_above = at_most(view, value);
  if (not_below == kTrueLit || not_above == kTrueLit)
    return equality_lits_[key] = not_below == kTrueLit ? not_above : not_below;
  const Lit equal = equality_lits_[key] = add_literal();
  add_clause({~equal, not_below});
  add_clause({~equal, not_above});
  add_clause({equal, ~not_below, ~not_above});
  return equal;
}

Lit ProblemBuilder::simplified(Lit lit) const {
  if (lit.atom() == 0) return lit;
  const Atom& atom = problem_.atoms[lit.atom()];
  const Domain& values = stored_domain(atom.var);
  const bool equality = atom.kind == Atom::Kind::Equal;
  const bool may_hold = equality ? values.contains(atom.value) : values.max() >= atom.value;
  const bool may_fail = values.min() < atom.value || (equality && values.max() > atom.value);
  if (may_hold && may_fail) return lit;
  return may_hold != lit.negated() ? kTrueLit : kFalseLit;
}

View ProblemBuilder::view_of(Lit lit) {
  lit = simplified(lit);
  if (lit.atom() == 0) return constant(Int{lit == kTrueLit});
  if (lit.negated()) return -view_of(~lit) + 1;
  const Atom atom = problem_.atoms[lit.atom()];
  if (switches_[atom.var.index()] == lit) return {atom.var, 1 - atom.value};
  const auto [entry, fresh] = atom_variables_.try_emplace(lit.atom());
  if (fresh) {
    entry->second = add_variable({0, 1}).var;
    add_clause({~lit, switches_.back()});
    add_clause({lit, ~switches_.back()});
  }
  return {entry->second};
}

void ProblemBuilder::make_true(Lit lit) {
  const Atom atom = problem_.atoms[lit.atom()];
  const Domain where_true(atom.value, atom.kind == Atom::Kind::Equal ? atom.value : kMaxMagnitude);
  narrow(View{atom.var}, lit.negated() ? where_true.complement() : where_true);
}

void ProblemBuilder::add_clause(std::span<const Lit> lits) {
  poll_stop();
  open_lits_.clear();
  for (const Lit given : lits) {
    const Lit lit = simplified(given);
    if (lit == kTrueLit) return;
    if (lit != kFalseLit) open_lits_.push_back(lit);
  }
  std::ranges::sort(open_lits_);
  open_lits_.erase(std::unique(open_lits_.begin(), open_lits_.end()), open_lits_.end());
  if (std::ranges::adjacent_find(open_lits_, {}, &Lit::atom) != open_lits_.end()) return;
  if (open_lits_.empty()) throw Impossible{};
  open_lits_.size() == 1 ? make_true(open_lits_[0]) : problem_.clauses.add(open_lits_);
}

void ProblemBuilder::add(Primitive primitive) {
  assert(std::visit(Invariant{*this}, primitive));
  poll_stop();
  push_polling(problem_.primitives, std::move(primitive));
}

void ProblemBuilder::add_member(View view, const Domain& allowed, Lit condition) {
  condition = simplified(condition);
  if (condition == kTrueLit) return narrow(view, allowed);
  const Domain present = domain(view);
  const Domain inside = present.intersection(allowed);
  if (inside == present || condition == kFalseLit) return;
  if (inside.empty()) return add_clause({~condition});
  if (inside.fixed()) return add_clause({~condition, equals(view, inside.min())});
  const Domain outside = present.intersection(inside.complement());
  const Domain between = outside.intersection({inside.min(), inside.max()});
  if (!between.empty() && keep_values(view, parameters_->values_when_differing)) {
    for (const Int value : outside.values()) add_clause({~condition, ~equals(view, value)});
    if (outside.fixed()) return;
    std::vector<Lit> support{~condition};
    for (const Int value : inside.values()) support.push_back(equals(view, value));
    return add_clause(support);
  }
  add_clause({~condition, at_least(view, inside.min())});
  add_clause({~condition, at_most(view, inside.max())});
  for (const Interval gap : between.intervals()) {
    add_clause({~condition, ~at_least(view, gap.min), ~at_most(view, gap.max)});
  }
}

}  // namespace btlang
