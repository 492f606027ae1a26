#include "runtime/local_search/network/network.hpp"

#include <algorithm>

#include "runtime/local_search/network/violation.hpp"
#include "runtime/model/meaning.hpp"

namespace btlang::local {
namespace {

constexpr Work kWorkPerUse = 2;
constexpr Work kWorkPerNode = 5;
constexpr Work kWorkPerOperand = 3;
constexpr Work kWorkPerGlobalOperand = 30;

Int excess_of(const Network::Node& node) {
  return std::max({node.low - node.total, node.total - node.high, Int{0}});
}

}  // namespace

void Network::publish(Node& node, Int value) {
  const Int before = std::exchange(node.value, value);
  const std::span uses(uses_.data() + node.first_use, uses_.data() + node.last_use);
  for (const auto [user, weight] : uses) push(user, weight * (value - before));
  work_ += kWorkPerUse * (uses.size() + 1);
  if (node.table_uses == 0) return;
  const TableUses& tables = table_uses_[node.table_uses];
  const auto left = listed_uses(tables, before);
  const auto entered = listed_uses(tables, value);
  for (const auto [user, weight] : left) push(user, -weight);
  for (const auto [user, weight] : entered) push(user, weight);
  for (std::uint32_t at = tables.first_dense; at < tables.last_dense; ++at) {
    const auto& [user, operand] = dense_uses_[at];
    push(user, operand.coefficient * ((*operand.table)(value) - (*operand.table)(before)));
  }
  work_ += kWorkPerUse * (left.size() + entered.size() + (tables.last_dense - tables.first_dense) + 4);
}

Int Network::evaluate_term(NodeId id) {
  const Term term = details_[id].term;
  gathered_.clear();
  for (const Operand& operand : operands(id)) gathered_.push_back(value(operand.source));
  const Op op = terms_->op(term);
  work_ += kWorkPerNode +
           ((is_global(op) || op == Op::Table ? kWorkPerGlobalOperand : kWorkPerOperand) * gathered_.size());
  if (nodes_[id].kind == Kind::Violation) return violation(*terms_, term, gathered_);
  return meaning(*terms_, op, gathered_, terms_->numbers(term));
}

Int Network::evaluate(NodeId id) {
  const Node& node = nodes_[id];
  switch (node.kind) {
    case Kind::Variable: return node.value;
    case Kind::Sum: return node.total;
    case Kind::InRange: return Int{excess_of(node) == 0};
    case Kind::Excess:
    case Kind::Rule: return excess_of(node);
    case Kind::Lookup:
      return terms_->table(
          TableId{static_cast<std::uint32_t>(node.low)})[std::clamp<Int>(node.total, 0, node.high)];
    case Kind::Min: {
      Int least = node.high;
      for (const Operand& operand : operands(id)) least = std::min(least, value(operand.source));
      return least;
    }
    case Kind::Max: {
      Int greatest = node.low;
      for (const Operand& operand : operands(id)) greatest = std::max(greatest, value(operand.source));
      return greatest;
    }
    case Kind::Element: {
      const auto parts = operands(id);
      return value(parts[1 + std::clamp<Int>(value(parts[0].source), 0, std::ssize(parts) - 2)].source);
    }
    case Kind::Meaning:
    case Kind::Violation: break;
  }
  return evaluate_term(id);
}

[[gnu::flatten]] void Network::settle_queued(std::size_t level) {
  const std::uint32_t first = level_starts_[level];
  const std::uint32_t last = std::exchange(level_ends_[level], first);
  work_ += kWorkPerNode * (last - first);
  for (std::uint32_t at = first; at < last; ++at) {
    const NodeId id = queue_[at];
    Node& node = nodes_[id];
    node.queued = false;
    log_.push_back({id, node.value, node.total});
    node.total += std::exchange(node.pending, 0);
    if (node.kind == Kind::Rule) {
      const Int step = excess_of(node) - node.value;
      node.value += step;
      penalty_change_ += node.weight * static_cast<double>(step);
      if (step > 0) worsened_.push_back(id);
    } else if (const Int value = evaluate(id); value != node.value) {
      publish(node, value);
    }
  }
}

void Network::undo() {
  for (std::size_t level = kShallowLevel; level < level_ends_.size(); ++level) {
    for (std::uint32_t& end = level_ends_[level]; end > level_starts_[level];) {
      Node& node = nodes_[queue_[--end]];
      node.pending = 0;
      node.queued = false;
    }
  }
  work_ += log_.size() + level_ends_.size();
  for (; !log_.empty(); log_.pop_back()) {
    const Change& change = log_.back();
    nodes_[change.node].value = change.value;
    nodes_[change.node].total = change.total;
  }
  penalty_change_ = 0;
  worsened_.clear();
}

void Network::review(NodeId rule) {
  std::uint32_t& place = details_[rule].place;
  if ((value(rule) == 0) == (place == kNone)) return;
  if (place == kNone) {
    place = static_cast<std::uint32_t>(broken_.size());
    return broken_.push_back(rule);
  }
  details_[broken_[place] = broken_.back()].place = place;
  broken_.pop_back();
  place = kNone;
}

void Network::commit() {
  for (const Change& change : log_) {
    const Node& node = nodes_[change.node];
    if (node.kind == Kind::Rule && (node.value == 0) != (change.value == 0)) review(change.node);
  }
  work_ += log_.size();
  log_.clear();
  worsened_.clear();
  penalty_change_ = 0;
}

double Network::penalty() const {
  double total = 0;
  for (const NodeId rule : broken_) total += nodes_[rule].weight * static_cast<double>(value(rule));
  return total;
}

void Network::set_upper_limit(NodeId rule, Int high) {
  nodes_[rule].high = high;
  nodes_[rule].value = excess_of(nodes_[rule]);
  review(rule);
}

std::optional<NodeId> Network::some_user(NodeId id, Random& random) const {
  const Node& node = nodes_[id];
  const TableUses& tables = table_uses_[node.table_uses];
  std::span<const Use> listed;
  if (node.table_uses != 0) {
    listed = listed_uses(tables, node.value);
    if (listed.empty()) listed = listed_uses(tables, random.within(range(id)));
  }
  const std::size_t linear = node.last_use - node.first_use;
  const std::size_t count = linear + listed.size() + (tables.last_dense - tables.first_dense);
  if (count == 0) return std::nullopt;
  const std::size_t at = random.below(count);
  if (at < linear) return uses_[node.first_use + at].user;
  if (at < linear + listed.size()) return listed[at - linear].user;
  return dense_uses_[tables.first_dense + (at - linear - listed.size())].user;
}

}  // namespace btlang::local
