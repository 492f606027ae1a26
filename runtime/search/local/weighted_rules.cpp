#include "runtime/search/local/weighted_rules.hpp"

#include "runtime/compile/preimage.hpp"

namespace btlang {
namespace {

// Equations are costly to mend, so they soon weigh enough to be kept.
constexpr double kPaceOfEquations = 5;
constexpr std::size_t kRisesBeforeFading = 300;
constexpr double kKeptInFading = 0.7;
constexpr double kCostOfAnyBreach = 0.3;

double usual_step(const Terms& terms, Term sum) {
  double steps = 0;
  for (std::size_t at = 0; const Term operand : terms.operands(sum)) {
    const auto width = static_cast<double>(terms.bounds(operand).max - terms.bounds(operand).min);
    steps += static_cast<double>(magnitude(terms.numbers(sum)[at++])) * std::max(1.0, width / 4);
  }
  return steps / static_cast<double>(terms.operands(sum).size());
}

}  // namespace

void WeightedRules::require(Term condition, bool truth) {
  const Op op = terms_->op(condition);
  if (const std::optional<Membership> membership = as_membership(*terms_, condition)) {
    const Interval bounds = terms_->bounds(membership->term);
    const Domain allowed = (truth ? membership->allowed : membership->allowed.complement())
                               .intersection({bounds.min, bounds.max});
    if (!allowed.empty() && !allowed.has_holes())
      return add(membership->term, false, {allowed.min(), allowed.max()});
  } else if (op == Op::AtMost) {
    return add(condition, true, truth ? Interval{-kMaxMagnitude, 0} : Interval{1, kMaxMagnitude});
  } else if (truth && (op == Op::IsZero || op == Op::AllDifferent)) {
    return add(condition, true, {0, 0});
  }
  add(condition, false, {Int{truth}, Int{truth}});
}

// Each item of a maximum gets a weight of its own.
void WeightedRules::add_objective(Term objective, bool maximize) {
  first_objective_rule_ = static_cast<std::uint32_t>(rules_.size());
  const bool splits = terms_->op(objective) == (maximize ? Op::Min : Op::Max);
  for (const Term term : splits ? terms_->operands(objective) : std::span(&objective, 1))
    add(term, false, {-kMaxMagnitude, kMaxMagnitude});
}

void WeightedRules::add(Term term, bool on_total, Interval limits) {
  const Op op = terms_->op(term);
  Rule rule{.term = term, .on_total = on_total, .limits = limits, .next = first_rule_[term.id]};
  if (op == Op::Sum || (on_total && op != Op::AllDifferent)) rule.scale = 1 / usual_step(*terms_, term);
  if (limits.min == limits.max && (on_total || op == Op::Sum)) rule.pace = kPaceOfEquations;
  first_rule_[term.id] = static_cast<std::uint32_t>(rules_.size());
  rules_.push_back(rule);
  review(first_rule_[term.id]);
}

void WeightedRules::limit_objective(Interval limits) {
  for (std::uint32_t index = first_objective_rule_; index < rules_.size(); ++index) {
    rules_[index].limits = limits;
    review(index);
  }
}

double WeightedRules::breach_of(const Rule& rule) const {
  const Int by = excess(rule);
  return by == 0 ? 0 : kCostOfAnyBreach + rule.scale * static_cast<double>(magnitude(by));
}

double WeightedRules::cost_of(std::span<const Term> changed) const {
  double cost = 0;
  for (const Term term : changed) {
    for (std::uint32_t index = first_rule_[term.id]; index != kNone; index = rules_[index].next)
      cost += rules_[index].weight * (breach_of(rules_[index]) - rules_[index].breach);
  }
  return cost;
}

void WeightedRules::review(std::span<const Term> changed) {
  for (const Term term : changed) {
    for (std::uint32_t index = first_rule_[term.id]; index != kNone; index = rules_[index].next)
      review(index);
  }
}

void WeightedRules::review(std::uint32_t index) {
  Rule& rule = rules_[index];
  rule.breach = breach_of(rule);
  if ((rule.breach == 0) == (rule.place == kNone)) return;
  if (rule.place == kNone) {
    rule.place = static_cast<std::uint32_t>(broken_.size());
    return broken_.push_back(index);
  }
  rules_[broken_[rule.place] = broken_.back()].place = rule.place;
  broken_.pop_back();
  rule.place = kNone;
}

Work WeightedRules::add_weight() {
  for (const std::uint32_t index : broken_) rules_[index].weight += rules_[index].pace;
  if (++rises_ < kRisesBeforeFading + 2 * rules_.size()) return 2 * broken_.size();
  rises_ = 0;
  for (Rule& rule : rules_) rule.weight = 1 + (rule.weight - 1) * kKeptInFading;
  return 2 * rules_.size();
}

}  // namespace btlang
