#include "runtime/local_search/assignment/moves.hpp"

#include <algorithm>

namespace btlang::local {
namespace {

constexpr std::uint64_t kLongestChain = 32;
constexpr std::uint64_t kLongestEjection = 3;
constexpr std::uint64_t kLongestBlock = 14;
constexpr std::uint64_t kFarthestNearby = 32;
constexpr Int kWidestUniformDraw = 64;
constexpr Work kWorkPerDraw = 8;

}  // namespace

Moves::Moves(Assignment& assignment, Random& random)
    : assignment_(&assignment), random_(&random), finder_(assignment, random) {
  const Network& network = assignment.network();
  std::ranges::copy_if(network.operands(network.objective_node()), std::back_inserter(priced_),
                       [&](const Network::Operand& operand) {
                         return operand.table != nullptr && is_variable(operand.source) &&
                                operand.table->exceptions.size() > 2 &&
                                assignment.permutation_of(operand.source) == nullptr;
                       });
}

std::vector<Moves::Kind> Moves::kinds() const {
  std::vector<Kind> kinds{Kind::Change};
  std::size_t permuted = 0;
  for (const Permutation& permutation : assignment_->permutations()) permuted += permutation.members.size();
  if (permuted > 0)
    kinds.insert(kinds.end(), {Kind::Insert, Kind::Reverse, Kind::InsertPlace, Kind::ReversePlaces});
  kinds.push_back(Kind::SwapNearby);
  if (permuted < assignment_->variables().size())
    kinds.insert(kinds.end(), {Kind::Swap, Kind::SwapBlocks, Kind::FillBlock, Kind::Regroup});
  if (!priced_.empty()) kinds.push_back(Kind::OpenOrClose);
  if (!assignment_->network().rules().empty() || assignment_->pairs().rule_count() > 0)
    kinds.insert(kinds.end(), {Kind::ValueChain, Kind::PositionChain, Kind::EjectionChain, Kind::Repair});
  return kinds;
}

// Avoiding the least value skips the many empty cells of a sparse table.
VariableId Moves::some_filled_variable() {
  constexpr int kDraws = 12;
  VariableId variable = some_variable();
  for (int draw = 0; draw < kDraws && assignment_->value(variable) == assignment_->domain(variable).min();
       ++draw) {
    variable = some_variable();
    assignment_->spend(kWorkPerDraw / 2);
  }
  return variable;
}

// A variable with many values may be a quantity, for which small steps matter.
Int Moves::other_value(VariableId variable) {
  const Domain& domain = assignment_->domain(variable);
  const Int now = assignment_->value(variable);
  const Int span = domain.max() - domain.min();
  if (span == 1) return domain.min() + domain.max() - now;
  if (span <= kWidestUniformDraw || random_->one_in(2)) return assignment_->some_value(variable, *random_);
  if (random_->one_in(2)) return assignment_->value(some_variable());
  const auto size = static_cast<Int>(random_->log_uniform(span));
  return std::clamp(random_->one_in(2) ? now + size : now - size, domain.min(), domain.max());
}

// Mostly one that shares a total with it, which a swap may leave as it is.
VariableId Moves::partner_of(VariableId variable) {
  const Network& network = assignment_->network();
  assignment_->spend(3 * kWorkPerDraw);
  std::optional<NodeId> shared = random_->one_in(8) ? std::nullopt : network.some_user(variable, *random_);
  while (shared && network.operands(*shared).size() == 1) shared = network.some_user(*shared, *random_);
  if (!shared)
    return random_->one_in(2) ? some_variable()
                              : assignment_->pairs().some_neighbour(variable, *random_).value_or(variable);
  NodeId partner = *shared;
  while (!network.operands(partner).empty()) partner = random_->among(network.operands(partner)).source;
  return partner < assignment_->variable_count() ? partner : variable;
}

std::optional<std::array<VariableId, 2>> Moves::unlike_pair() {
  constexpr int kDraws = 6;
  const VariableId first = some_filled_variable();
  for (int draw = 0; draw < kDraws; ++draw) {
    const VariableId second = partner_of(first);
    if (assignment_->value(first) != assignment_->value(second)) return std::array{first, second};
  }
  return std::nullopt;
}

bool Moves::change() {
  const VariableId variable = random_->one_in(3) ? some_filled_variable() : some_variable();
  return assignment_->move(variable, other_value(variable)) && !assignment_->changes().empty();
}

bool Moves::swap_nearby() {
  const VariableId first = some_variable();
  const VariableId second = first + random_->log_uniform(kFarthestNearby);
  if (!is_variable(second) || !assignment_->swap(first, second)) return false;
  const bool extends = random_->one_in(2) && first + 1 < second && is_variable(second + 1);
  return !extends || assignment_->swap(first + 1, second + 1);
}

bool Moves::swap_blocks() {
  const auto pair = unlike_pair();
  if (!pair) return false;
  const Int way = random_->one_in(2) ? 1 : -1;
  const auto [first, second] = *pair;
  const auto length = std::min<Int>(1 + static_cast<Int>(random_->log_uniform(kLongestBlock)),
                                    magnitude(Int{first} - second));
  for (Int at = 0; magnitude(at) < length && is_variable(first + at) && is_variable(second + at); at += way) {
    if (!assignment_->swap(first + at, second + at)) return at != 0 && assignment_->permutations().empty();
  }
  return true;
}

bool Moves::fill_block() {
  const VariableId first = some_variable();
  const Int value = assignment_->some_value(first, *random_);
  const std::uint64_t length = 1 + random_->log_uniform(kLongestBlock / 3);
  for (VariableId variable = first; variable < first + length && is_variable(variable); ++variable)
    assignment_->move(variable, value);
  return true;
}

// Deeper rules are looked at only once the shallow ones hold, since most moves end before that.
std::optional<NodeId> Moves::next_broken_rule() {
  Network& network = assignment_->network();
  for (const bool is_deep : {false, true}) {
    if (is_deep && !network.has_deep_rules()) break;
    is_deep ? network.settle() : network.settle_shallow_rules();
    for (std::vector<NodeId>& worsened = network.worsened(); !worsened.empty(); worsened.pop_back()) {
      if (network.value(worsened.back()) != 0) return worsened.back();
    }
  }
  return std::nullopt;
}

// `mend` gets a broken rule, or else a variable in conflict, and says whether it made a change.
template <class Mend>
void Moves::follow(std::size_t length, const Mend& mend) {
  conflicts_.clear();
  for (std::size_t scanned = 0; length > 0; --length) {
    for (; scanned < assignment_->changes().size(); ++scanned) {
      const Change& change = assignment_->changes()[scanned];
      assignment_->pairs().add_conflicts(change.variable, change.to, conflicts_);
    }
    while (!conflicts_.empty() && assignment_->has_moved(conflicts_.back())) conflicts_.pop_back();
    const NodeId node = conflicts_.empty() ? next_broken_rule().value_or(kNone) : conflicts_.back();
    if (node == kNone || !mend(node)) return;
  }
}

void Moves::follow_values(std::size_t length) {
  if (assignment_->changes().empty()) return;
  const Change first = assignment_->changes().back();
  const RepairFinder::Target target = [this, &first](VariableId variable) {
    const Int value = assignment_->value(variable);
    return value == first.to     ? std::optional(first.from)
           : value == first.from ? std::optional(first.to)
                                 : std::nullopt;
  };
  follow(length, [&](NodeId node) {
    const auto repairs = finder_.find(node, node < assignment_->variable_count() ? 0 : -1, 1, &target);
    return !repairs.empty() && assignment_->move(repairs[0].variable, repairs[0].value);
  });
}

void Moves::follow_repairs(std::size_t length) {
  follow(length, [&](NodeId node) {
    const auto repairs = finder_.find(node, node < assignment_->variable_count() ? 0 : -1, 1);
    return !repairs.empty() && assignment_->move(repairs[0].variable, repairs[0].value);
  });
}

bool Moves::position_chain() {
  const auto pair = unlike_pair();
  if (!pair || !assignment_->swap((*pair)[0], (*pair)[1])) return false;
  const Int distance = magnitude(Int{(*pair)[0]} - (*pair)[1]);
  forward_.assign(1, std::ranges::min(*pair));
  Int offset = 0;
  const RepairFinder::Target target = [this, &offset](VariableId variable) {
    const bool is_free = is_variable(variable + offset) && !assignment_->has_moved(variable + offset);
    return is_free ? std::optional(assignment_->value(variable + offset)) : std::nullopt;
  };
  const Network& network = assignment_->network();
  const auto is_forward = [&](VariableId variable) {
    return std::ranges::find(forward_, variable) != forward_.end();
  };
  follow(random_->log_uniform(kLongestChain), [&](NodeId node) {
    // A variable lies on the same side as the one that it clashes with.
    const auto operands = network.operands(node);
    const auto moved = std::ranges::find_if(operands, [&](const Network::Operand& operand) {
      return operand.source < assignment_->variable_count() && assignment_->has_moved(operand.source);
    });
    assignment_->spend(operands.size());
    const auto is_near = [&](VariableId variable) { return 2 * magnitude(Int{variable} - node) < distance; };
    const bool goes_forward = moved != operands.end() ? is_forward(moved->source)
                              : operands.empty()      ? std::ranges::any_of(forward_, is_near)
                                                      : random_->one_in(2);
    offset = goes_forward ? distance : -distance;
    const auto repairs = finder_.find(node, operands.empty() ? 0 : -1, 1, &target);
    if (repairs.empty()) return false;
    const VariableId variable = repairs[0].variable;
    forward_.push_back(goes_forward ? variable : variable + offset);
    return assignment_->swap(variable, variable + offset);
  });
  return true;
}

bool Moves::repair() {
  if (assignment_->broken() == 0) return false;
  const std::span<const NodeId> rules = assignment_->network().broken();
  const std::size_t at = random_->below(assignment_->broken());
  const auto repairs =
      at < rules.size()
          ? finder_.find(rules[at], -1, 1)
          : finder_.find(assignment_->pairs().variables(
                             assignment_->pairs().broken()[at - rules.size()])[random_->below(2)],
                         0, 1);
  if (repairs.empty() || !assignment_->move(repairs[0].variable, repairs[0].value)) return false;
  random_->one_in(3) ? follow_values(1) : follow_repairs(random_->below(2 * kLongestEjection));
  return true;
}

bool Moves::regroup() {
  const Network& network = assignment_->network();
  const VariableId first = some_filled_variable();
  const Int from = assignment_->value(first);
  const Int to = other_value(first);
  const std::optional<NodeId> group = network.some_user(first, *random_);
  if (!group || from == to) return false;
  assignment_->spend(network.operands(*group).size());
  for (const Network::Operand& operand : network.operands(*group)) {
    if (!is_variable(operand.source) || assignment_->value(operand.source) != from ||
        assignment_->has_moved(operand.source))
      continue;
    if (!assignment_->move(operand.source, to)) return false;
    follow_values(1);
  }
  return true;
}

// The add, drop and swap moves of facility location.
bool Moves::open_or_close() {
  const Network::Operand& sample = random_->among(priced_);
  const Interval range = assignment_->network().range(sample.source);
  const std::uint64_t way = random_->below(3);
  const Int closed = way == 0 ? range.min - 1 : assignment_->value(sample.source);
  const Int opened = way == 1 ? assignment_->value(random_->among(priced_).source)
                              : assignment_->some_value(sample.source, *random_);
  if (opened == closed || !range.contains(opened)) return false;
  items_.assign(1, opened);
  is_used_.assign(sample.table->values.size(), false);
  for (const Network::Operand& operand : priced_) {
    const Int value = assignment_->value(operand.source);
    if (value == closed || !range.contains(value) || is_used_[value - range.min]) continue;
    is_used_[value - range.min] = true;
    items_.push_back(value);
  }
  assignment_->spend(8 * priced_.size());
  for (const Network::Operand& operand : priced_) {
    const Int now = assignment_->value(operand.source);
    Int cheapest = now;
    const std::span<const Int> options = std::span(items_).first(now == closed ? items_.size()
                                                                 : way == 1    ? 0
                                                                               : 1);
    for (const Int value : options) {
      if (assignment_->allows(operand.source, value) &&
          (cheapest == closed || operand(value) < operand(cheapest)))
        cheapest = value;
    }
    assignment_->spend(2 * options.size());
    assignment_->set(operand.source, cheapest);
  }
  return true;
}

bool Moves::rearrange(bool by_place, bool reverses) {
  Permutation* const permutation = assignment_->permutation_of(some_variable());
  if (permutation == nullptr) return false;
  const std::size_t size = by_place ? permutation->holders.size() : permutation->members.size();
  const std::size_t length =
      1 + (random_->one_in(2) ? random_->log_uniform(size - 1) : 1 + random_->below(size - 1));
  const std::size_t first = random_->below(size - length + 1);
  items_.clear();
  for (std::size_t at = first; at < first + length; ++at)
    items_.push_back(by_place ? permutation->holders[at] : assignment_->value(permutation->members[at]));
  if (reverses) {
    std::ranges::reverse(items_);
  } else {
    const auto carried =
        static_cast<std::ptrdiff_t>(random_->one_in(4) ? random_->log_uniform(length - 1) : 1);
    std::ranges::rotate(items_, random_->one_in(2) ? items_.begin() + carried : items_.end() - carried);
  }
  // A rearrangement cannot stop halfway, so all domains are asked first.
  for (const bool is_checked : {false, true}) {
    for (std::size_t at = first; const Int item : items_) {
      const VariableId variable = by_place ? item : permutation->members[at];
      const Int value = by_place ? permutation->first_value + static_cast<Int>(at) : item;
      ++at;
      if (variable == kNone) continue;
      if (!is_checked && !assignment_->allows(variable, value)) return false;
      if (is_checked) assignment_->set(variable, value);
    }
  }
  return true;
}

bool Moves::make(Kind kind) {
  assignment_->spend(2 * kWorkPerDraw);
  switch (kind) {
    case Kind::Change: return change();
    case Kind::Swap: {
      const auto pair = unlike_pair();
      return pair && assignment_->swap((*pair)[0], (*pair)[1]);
    }
    case Kind::SwapNearby: return swap_nearby();
    case Kind::SwapBlocks: return swap_blocks();
    case Kind::FillBlock: return fill_block();
    case Kind::ValueChain:
    case Kind::EjectionChain:
      if (!change()) return false;
      kind == Kind::ValueChain ? follow_values(random_->log_uniform(kLongestChain))
                               : follow_repairs(1 + random_->below(kLongestEjection));
      return true;
    case Kind::PositionChain: return position_chain();
    case Kind::Repair: return repair();
    case Kind::Regroup: return regroup();
    case Kind::OpenOrClose: return open_or_close();
    case Kind::Insert: return rearrange(false, false);
    case Kind::Reverse: return rearrange(false, true);
    case Kind::InsertPlace: return rearrange(true, false);
    case Kind::ReversePlaces: return rearrange(true, true);
  }
  return false;
}

}  // namespace btlang::local
