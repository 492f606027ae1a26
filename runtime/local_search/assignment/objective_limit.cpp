#include "runtime/local_search/assignment/objective_limit.hpp"

#include <algorithm>

namespace btlang::local {
namespace {

LinearForm negated(LinearForm form) {
  for (Addend& addend : form.addends) addend.coefficient = -addend.coefficient;
  form.offset = -form.offset;
  return form;
}

// The total that is above 0 just where the addend costs more than it must.
std::optional<LinearForm> charged_total(const Terms& terms, Addend addend) {
  const Op op = terms.op(addend.term);
  if (op == Op::AtMost) {
    LinearForm total = compared_form(terms, addend.term);
    if (addend.coefficient < 0) return total;
    --total.offset;
    return negated(std::move(total));
  }
  if (op != (addend.coefficient > 0 ? Op::Or : Op::And)) return std::nullopt;
  LinearForm total;
  for (const Term operand : terms.operands(addend.term)) total.addends.push_back({1, operand});
  if (op == Op::Or) return total;
  total.offset = -std::ssize(total.addends);
  return negated(std::move(total));
}

std::optional<Int> counted_value(const LocalModel& model, const LinearForm& total) {
  std::optional<Int> value;
  for (const Addend addend : total.addends) {
    const auto operands = model.terms.operands(addend.term);
    if (model.terms.op(addend.term) != Op::IsZero || operands.size() != 1 || !model.as_variable(operands[0]))
      return std::nullopt;
    const Int own = -model.terms.numbers(addend.term)[1];
    if (value.value_or(own) != own) return std::nullopt;
    value = own;
  }
  return value;
}

}  // namespace

ObjectiveLimit::ObjectiveLimit(const LocalModel& model) {
  constexpr std::size_t kFewestUsersOfACharge = 8;
  const Terms& terms = model.terms;
  const LinearForm objective = linear_form(terms, model.objective);
  if (objective.addends.size() == 1) {
    const auto [coefficient, extreme] = objective.addends[0];
    if (terms.op(extreme) != (coefficient > 0 ? Op::Max : Op::Min)) return;
    factor_ = magnitude(coefficient);
    offset_ = objective.offset;
    for (const Term term : terms.operands(extreme)) {
      Item& item = items_.emplace_back(
          Item{coefficient > 0 ? linear_form(terms, term) : negated(linear_form(terms, term))});
      if (item.value.addends.size() == 1 && item.value.addends[0].coefficient == 1)
        item.variable = model.as_variable(item.value.addends[0].term);
    }
    return;
  }
  for (const Addend addend : objective.addends) {
    std::optional<LinearForm> total = charged_total(terms, addend);
    if (!total || total->addends.size() < kFewestUsersOfACharge ||
        magnitude(addend.coefficient) != magnitude(objective.addends[0].coefficient)) {
      charges_.clear();
      return;
    }
    const std::optional<Int> value = counted_value(model, *total);
    charges_.push_back({std::move(*total), value});
  }
}

void ObjectiveLimit::add_rules(NetworkBuilder& builder) {
  constexpr Interval kAny{-NetworkBuilder::kUnlimited, NetworkBuilder::kUnlimited};
  for (Charge& charge : charges_) charge.rule = builder.limit(charge.total, kAny);
  for (Item& item : items_) item.rule = builder.limit(item.value, kAny);
}

void ObjectiveLimit::cap(VariableId variable, Int most, Assignment& assignment, Random& random) const {
  Domain& domain = assignment.domain(variable);
  if (most < domain.min() || assignment.permutation_of(variable) != nullptr) return;
  domain.intersect({domain.min(), most});
  if (assignment.value(variable) <= most) return;
  assignment.set(variable, assignment.some_value(variable, random));
  assignment.price();
  assignment.commit();
}

// The charges that are not paid must stay so, and the lightest of a few that are paid must go too.
void ObjectiveLimit::impose(Int limit, Assignment& assignment, Random& random) {
  Network& network = assignment.network();
  const Int most = floor_div(limit - offset_, factor_);
  for (const Item& item : items_) {
    network.set_upper_limit(item.rule, most);
    if (item.variable) cap(*item.variable, most - item.value.offset, assignment, random);
  }
  std::optional<std::pair<double, NodeId>> lightest;
  for (const Charge& charge : charges_) {
    const Int total = network.node(charge.rule).total;
    network.set_upper_limit(charge.rule, total > 0 ? NetworkBuilder::kUnlimited : 0);
    const std::pair load(static_cast<double>(total) * (1 + random.fraction()), charge.rule);
    if (total > 0) lightest = std::min(lightest.value_or(load), load);
  }
  if (lightest) network.set_upper_limit(lightest->second, 0);
  std::vector<Int> closed;
  for (const Charge& charge : charges_) {
    if (charge.value && network.node(charge.rule).high == 0) closed.push_back(*charge.value);
  }
  closed_ = Domain::of_values(closed);
  assignment.spend(20 * (items_.size() + charges_.size()));
}

}  // namespace btlang::local
