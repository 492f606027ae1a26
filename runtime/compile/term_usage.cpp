#include "runtime/compile/term_usage.hpp"

#include <algorithm>

#include "runtime/compile/thresholds.hpp"

namespace btlang {

TermUsage::TermUsage(const Model& model) : facts_(model.terms.size()) {
  split_constraints(model);
  count_uses(model);
  for (std::uint32_t id = 0; id < facts_.size(); ++id) {
    if (facts_[id].uses != 0) describe(model.terms, Term{id});
  }
}

void TermUsage::split_constraints(const Model& model) {
  const Terms& terms = model.terms;
  std::vector<bool> seen(2 * terms.size());
  std::vector<Requirement> waiting;
  for (const Constraint& constraint : model.constraints) {
    for (waiting.push_back({constraint.condition, true}); !waiting.empty();) {
      const auto [condition, truth] = waiting.back();
      waiting.pop_back();
      auto was_seen = seen[2 * std::size_t{condition.id} + std::size_t{truth}];
      if (was_seen) continue;
      was_seen = true;
      const Op op = terms.op(condition);
      if (op != Op::Not && op != (truth ? Op::And : Op::Or)) {
        requirements_.push_back({condition, truth});
        continue;
      }
      const auto parts = terms.operands(condition);
      for (std::size_t at = parts.size(); at-- > 0;) waiting.push_back({parts[at], truth != (op == Op::Not)});
    }
  }
}

void TermUsage::count_uses(const Model& model) {
  constexpr int kMany = 100;
  const auto use = [&](Term term) {
    facts_[term.id].uses = static_cast<std::uint8_t>(std::min(facts_[term.id].uses + 1, kMany));
  };
  for (const Requirement requirement : requirements_) use(requirement.condition);
  std::ranges::for_each(model.objectives, use);
  for (const SearchPhase& phase : model.search_order) std::ranges::for_each(phase.terms, use);
  for (auto id = static_cast<std::uint32_t>(facts_.size()); id-- > 0;) {
    if (facts_[id].uses != 0) std::ranges::for_each(model.terms.operands(Term{id}), use);
  }
}

void TermUsage::describe(const Terms& terms, Term term) {
  Facts& facts = facts_[term.id];
  const auto add_variable = [&](std::uint32_t variable) {
    const auto known = few_variables(term);
    if (facts.variable_count > kFewVariables || std::ranges::find(known, variable) != known.end()) return;
    if (facts.variable_count < kFewVariables) facts.variables[facts.variable_count] = variable;
    ++facts.variable_count;
  };
  const Op op = terms.op(term);
  const auto operands = terms.operands(term);
  if (op == Op::Variable) add_variable(static_cast<std::uint32_t>(terms.variable_index(term)));
  for (const Term operand : operands) {
    if (facts_[operand.id].variable_count > kFewVariables) facts.variable_count = kFewVariables + 1;
    std::ranges::for_each(few_variables(operand), add_variable);
    facts.height = std::max(facts.height, static_cast<std::uint8_t>(facts_[operand.id].height + 1));
  }
  if (op >= Op::AtMost && op <= Op::Member) {
    facts.is_logic = operands.size() == 1 && terms.op(operands[0]) == Op::Variable;
  } else {
    facts.is_logic = (op <= Op::Variable || (op >= Op::Not && op <= Op::Xor)) &&
                     std::ranges::all_of(operands, [&](Term operand) { return is_logic(operand); });
  }
  if (facts.height >= threshold::kRecursionDepth) {
    landings_.push_back(term);
    facts.height = 0;
  }
}

}  // namespace btlang
