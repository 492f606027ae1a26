#include "runtime/local_search/assignment/repair_finder.hpp"

#include <algorithm>

namespace btlang::local {
namespace {

using Kind = Network::Kind;

constexpr std::size_t kVisitsForEachRepair = 40;
constexpr Work kWorkPerOperand = 3;
constexpr Work kWorkPerVisit = 15;

// A step of 0 asks for any change.
bool goes_along(Int change, Int step) {
  return step == 0 ? change != 0 : change != 0 && (change > 0) == (step > 0);
}

bool has_room(Int value, Interval range, Int step) {
  return (step >= 0 && value < range.max) || (step <= 0 && value > range.min);
}

// The change to a node's total that changes its value by the step.
Int step_of_total(const Network::Node& node, Int step) {
  if (node.kind == Kind::Sum) return step;
  if (node.kind == Kind::Lookup) return 0;
  const Int inwards = std::clamp(node.total, node.low, node.high) - node.total;
  const bool wants_outwards = node.kind == Kind::InRange ? node.value == 1 : step > 0 || node.value == 0;
  if (!wants_outwards) return inwards;
  if (inwards != 0) return -inwards;
  if (node.low == -NetworkBuilder::kUnlimited) return node.high + 1 - node.total;
  return node.high == NetworkBuilder::kUnlimited ? node.low - 1 - node.total : 0;
}

}  // namespace

std::span<Repair> RepairFinder::find(NodeId node, Int step, std::size_t quota, const Target* target) {
  repairs_.clear();
  target_ = target;
  found_all_ = true;
  visits_left_ = kVisitsForEachRepair * quota;
  descend(node, step, quota);
  return repairs_;
}

template <class Visit>
void RepairFinder::scan(NodeId id, std::size_t quota, const Visit& visit) {
  const auto operands = network_->operands(id);
  std::size_t at = random_->below(operands.size());
  std::size_t seen = 0;
  for (; seen < operands.size() && repairs_.size() < quota && visits_left_ > 0; ++seen) {
    visit(operands[at]);
    at = at + 1 == operands.size() ? 0 : at + 1;
  }
  found_all_ = found_all_ && seen == operands.size();
  assignment_->spend(kWorkPerVisit + (kWorkPerOperand * seen));
}

void RepairFinder::try_variable(const Network::Operand& operand, Int step) {
  constexpr int kDraws = 4;
  const VariableId variable = operand.source;
  if (assignment_->has_moved(variable)) return;
  const Int now = assignment_->value(variable);
  const auto offer = [&](Int value, bool is_one_of_many) {
    const bool helps =
        assignment_->allows(variable, value) && goes_along(operand(value) - operand(now), step);
    if (helps) repairs_.push_back({variable, value, is_one_of_many});
    return helps;
  };
  if (target_ != nullptr) {
    if (const auto value = (*target_)(variable)) offer(*value, false);
    return;
  }
  const Domain& domain = assignment_->domain(variable);
  const UnaryTable* const table = operand.table;
  if (table == nullptr && step != 0) {
    const Int size = ceil_div(magnitude(step), magnitude(operand.coefficient));
    const bool rises = (step > 0) == (operand.coefficient > 0);
    const Int value = std::clamp(rises ? now + size : now - size, domain.min(), domain.max());
    offer(rises ? domain.at_least(value) : domain.at_most(value), domain.max() - domain.min() > 1);
    return;
  }
  const bool is_usual = table != nullptr && (*table)(now) == table->usual;
  for (int draw = 0; draw < kDraws; ++draw) {
    const Int value = is_usual                           ? table->first + random_->among(table->exceptions)
                      : domain.max() - domain.min() == 1 ? domain.min() + domain.max() - now
                                                         : assignment_->some_value(variable, *random_);
    if (offer(value, !is_usual || table->exceptions.size() > 1)) return;
  }
}

void RepairFinder::descend_total(NodeId id, Int step, std::size_t quota) {
  const std::size_t share =
      std::max<std::size_t>(quota / std::max<std::size_t>(network_->operands(id).size(), 1), 2);
  scan(id, quota, [&](const Network::Operand& operand) {
    const Int own_step = operand.coefficient > 0 ? step : -step;
    const Int value = network_->value(operand.source);
    const UnaryTable* const table = operand.table;
    if (table != nullptr ? !has_room((*table)(value), table->range, own_step)
                         : !has_room(value, network_->range(operand.source), own_step))
      return;
    if (operand.source < assignment_->variable_count()) return try_variable(operand, step);
    const Int size =
        table != nullptr ? 0 : ceil_div(magnitude(step), std::max<Int>(magnitude(operand.coefficient), 1));
    descend(operand.source, own_step > 0 ? size : -size, std::min(quota, repairs_.size() + share));
  });
}

void RepairFinder::descend(NodeId id, Int step, std::size_t quota) {
  if (visits_left_ == 0) return;
  --visits_left_;
  const Network::Node& node = network_->node(id);
  const auto descend_all = [&](Int own_step, bool only_deciding) {
    scan(id, quota, [&](const Network::Operand& operand) {
      if (!only_deciding || network_->value(operand.source) == node.value)
        descend(operand.source, own_step, quota);
    });
  };
  switch (node.kind) {
    case Kind::Variable: return try_variable({id}, step);
    case Kind::Sum:
    case Kind::InRange:
    case Kind::Excess:
    case Kind::Rule:
    case Kind::Lookup: return descend_total(id, step_of_total(node, step), quota);
    case Kind::Min: return descend_all(step, step > 0);
    case Kind::Max: return descend_all(step, step < 0);
    case Kind::Element: {
      const auto operands = network_->operands(id);
      const NodeId item =
          operands[1 + std::clamp<Int>(network_->value(operands[0].source), 0, std::ssize(operands) - 2)]
              .source;
      const bool item_first = random_->one_in(2);
      for (const bool takes_item : {item_first, !item_first}) {
        if (repairs_.size() < quota)
          descend(takes_item ? item : operands[0].source, takes_item ? step : 0, quota);
      }
      return;
    }
    case Kind::Meaning:
    case Kind::Violation: return descend_all(0, false);
  }
}

}  // namespace btlang::local
