#include "runtime/search/count/live_constraints.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/compile/inputs.hpp"
#include "runtime/compile/linear_sums.hpp"
#include "runtime/search/count/graph_keys.hpp"

#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

// No live constraint's remainder starts with it.
constexpr std::uint64_t kDead = 0;
constexpr std::uint64_t kLive = 1;

}  // namespace

LiveConstraints::LiveConstraints(PackedStore& store)
    : store_(&store), on_(store.problem().variables.size()), only_added_(on_.size(), true) {
  const Problem& problem = store.problem();
  for (const Primitive& primitive : problem.primitives) add(primitive);
  for (const auto [first, second, gap] : problem.differs)
    add({Checked{true, gap == 0}, {first.index(), second.index()}});
  for (std::size_t at = 0; at < problem.clauses.size(); ++at)
    add({problem.clauses[at], scope_of(problem, problem.clauses[at])});
}

void LiveConstraints::add(const Primitive& primitive) {
  Constraint constraint{Opaque{}, scope_of(store_->problem(), primitive)};
  if (const auto* group = std::get_if<AtMostOne>(&primitive)) constraint.kind = group;
  if (const auto* linear = std::get_if<Linear>(&primitive)) constraint.kind = linear;
  if (std::holds_alternative<Table>(primitive)) constraint.kind = Checked{};
  if (std::holds_alternative<Lookup>(primitive) && constraint.scope.size() == 2) constraint.kind = Checked{};
  const auto* circuit = std::get_if<Circuit>(&primitive);
  if ((circuit != nullptr && !circuit->may_skip) || std::holds_alternative<Connected>(primitive) ||
      std::holds_alternative<SingleLoop>(primitive))
    constraint.kind = Opaque{&primitive};
  const auto* different = std::get_if<AllDifferent>(&primitive);
  if (different != nullptr && different->items.size() == constraint.scope.size()) {
    const auto same_offset = [&](View item) { return item.offset == different->items[0].offset; };
    constraint.kind = Checked{true, std::ranges::all_of(different->items, same_offset)};
  }
  add(std::move(constraint));
}

void LiveConstraints::add(Constraint constraint) {
  std::erase_if(constraint.scope, [&](std::uint32_t variable) { return !store_->is_open(variable); });
  const auto keeps_values = [&](std::uint32_t variable) { return store_->keeps_values(Var::at(variable)); };
  if (std::holds_alternative<Checked>(constraint.kind) &&
      !std::ranges::all_of(constraint.scope, keeps_values)) {
    constraint.kind = Opaque{};
  }
  if (constraint.scope.empty() || !is_live(constraint, nullptr)) return;
  poll_stop();
  for (const std::uint32_t variable : constraint.scope) on_[variable].push_back(size());
  note_uses(constraint);
  constraints_.push_back(std::move(constraint));
}

void LiveConstraints::note_uses(const Constraint& constraint) {
  const auto* linear = std::get_if<const Linear*>(&constraint.kind);
  if (linear == nullptr) {
    for (const std::uint32_t variable : constraint.scope) only_added_[variable] = false;
    return;
  }
  const auto note = [&](Lit lit) {
    if (lit.atom() != 0) only_added_[store_->problem().atoms[lit.atom()].var.index()] = false;
  };
  note((*linear)->condition);
  for (const WeightedLit term : (*linear)->sum.lits) note(term.lit);
}

bool LiveConstraints::has_remainder(std::uint32_t constraint) const {
  const auto* checked = std::get_if<Checked>(&constraints_[constraint].kind);
  return checked == nullptr || (!checked->by_exclusion && scope(constraint).size() > 2);
}

bool LiveConstraints::treats_values_alike(std::uint32_t constraint) const {
  const auto* checked = std::get_if<Checked>(&constraints_[constraint].kind);
  return checked != nullptr && checked->values_alike;
}

double LiveConstraints::remainder_bits(std::uint32_t constraint) const {
  const auto& kind = constraints_[constraint].kind;
  if (std::holds_alternative<Clause>(kind) || std::holds_alternative<const AtMostOne*>(kind)) return 1;
  const auto* linear = std::get_if<const Linear*>(&kind);
  const auto size = static_cast<double>(scope(constraint).size());
  // As if the graph were a square grid.
  if (const auto* opaque = std::get_if<Opaque>(&kind); opaque != nullptr && opaque->graph != nullptr)
    return std::min(size, 2 * std::sqrt(size));
  if (linear == nullptr) return size;
  const SumReach reach = reach_of((*linear)->sum, store_->problem());
  const Wide bound = (*linear)->bound;
  return std::log2(static_cast<double>(std::min(magnitude(bound - reach.min), magnitude(reach.max - bound))) +
                   2);
}

bool LiveConstraints::is_free(std::uint32_t variable) const {
  return std::ranges::none_of(
      on_[variable], [&](std::uint32_t constraint) { return is_live(constraints_[constraint], nullptr); });
}

void LiveConstraints::add_remainder(std::uint32_t constraint, Key& key) const {
  if (!is_live(constraints_[constraint], &key)) key.add(kDead);
}

bool LiveConstraints::is_live(const Constraint& constraint, Key* key) const {
  store_->spend(4 + 2 * constraint.scope.size());
  if (const auto* group = std::get_if<const AtMostOne*>(&constraint.kind)) return is_live(**group, key);
  if (const auto* linear = std::get_if<const Linear*>(&constraint.kind)) return is_live(**linear, key);
  if (const auto* clause = std::get_if<Clause>(&constraint.kind)) {
    if (std::ranges::any_of(*clause, [&](Lit lit) { return store_->is_true(lit); })) return false;
    if (key != nullptr) key->add(kLive);
    return true;
  }
  const auto is_open = [&](std::uint32_t variable) { return store_->is_open(variable); };
  if (std::ranges::count_if(constraint.scope, is_open) <=
      (std::holds_alternative<Checked>(constraint.kind) ? 1 : 0))
    return false;
  if (key == nullptr) return true;
  key->add(kLive);
  if (const auto* opaque = std::get_if<Opaque>(&constraint.kind);
      opaque != nullptr && opaque->graph != nullptr) {
    store_->spend(8 * constraint.scope.size());
    add_graph_remainder(*opaque->graph, *key);
    return true;
  }
  for (const std::uint32_t variable : constraint.scope) {
    if (!is_open(variable)) key->add_signed(store_->least(variable));
  }
  return true;
}

void LiveConstraints::add_graph_remainder(const Primitive& graph, Key& key) const {
  if (const auto* circuit = std::get_if<Circuit>(&graph)) add_remainder_of(*circuit, *store_, key);
  if (const auto* connected = std::get_if<Connected>(&graph)) add_remainder_of(*connected, *store_, key);
  if (const auto* loop = std::get_if<SingleLoop>(&graph)) add_remainder_of(*loop, *store_, key);
}

bool LiveConstraints::is_live(const AtMostOne& group, Key* key) const {
  std::size_t possible = 0;
  bool taken = false;
  for (const Lit lit : group.lits) {
    possible += store_->is_false(lit) ? 0 : 1;
    taken |= store_->is_true(lit);
  }
  if (possible <= 1 && (taken || !group.exactly)) return false;
  if (key != nullptr) key->add(kLive + (taken ? 1 : 0));
  return true;
}

bool LiveConstraints::is_live(const Linear& linear, Key* key) const {
  if (store_->is_false(linear.condition)) return false;
  Wide to_spare = linear.bound;
  Wide width = 0;
  for (const auto [weight, var] : linear.sum.vars) {
    to_spare -= Wide{weight} * store_->lower(var);
    width += weight * (-Wide{store_->lower(-var)} - store_->lower(var));
  }
  for (const auto [weight, lit] : linear.sum.lits) {
    const Int certain = store_->is_true(lit) ? weight : 0;
    to_spare -= certain;
    width += (store_->is_false(lit) ? 0 : weight) - certain;
  }
  const bool dead = linear.relation == Linear::Relation::AtMost  ? width <= to_spare
                    : linear.relation == Linear::Relation::Equal ? width == 0 && to_spare == 0
                                                                 : to_spare < 0 || to_spare > width;
  if (dead || key == nullptr) return !dead;
  key->add(kLive);
  key->add_signed(to_spare);
  return true;
}

}  // namespace btlang
