#include "runtime/model/model_structure.hpp"

#include <algorithm>

#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

constexpr std::uint8_t kDeepestRecursion = 100;

}  // namespace

ModelStructure::ModelStructure(const Model& model) {
  grow_polling(facts_, model.terms.size());
  split_constraints(model);
  count_uses(model);
  for (std::uint32_t id = 0; id < facts_.size(); ++id) {
    poll_stop();
    if (facts_[id].uses != 0) describe(model.terms, Term{id});
  }
}

void ModelStructure::split_constraints(const Model& model) {
  const Terms& terms = model.terms;
  std::vector<bool> seen(2 * terms.size());
  std::vector<std::pair<Term, bool>> waiting;
  for (std::uint32_t constraint = 0; constraint < model.constraints.size(); ++constraint) {
    for (waiting.emplace_back(model.constraints[constraint].condition, true); !waiting.empty(); poll_stop()) {
      const auto [condition, truth] = waiting.back();
      waiting.pop_back();
      auto was_seen = seen[2 * std::size_t{condition.id} + std::size_t{truth}];
      if (was_seen) continue;
      was_seen = true;
      const Op op = terms.op(condition);
      if (op != Op::Not && op != (truth ? Op::And : Op::Or)) {
        push_polling(requirements_, {condition, truth, constraint});
        continue;
      }
      const auto parts = terms.operands(condition);
      for (std::size_t at = parts.size(); at-- > 0;)
        waiting.emplace_back(parts[at], truth != (op == Op::Not));
    }
  }
}

void ModelStructure::count_uses(const Model& model) {
  constexpr int kMany = 100;
  const auto use = [&](Term term) {
    facts_[term.id].uses = static_cast<std::uint8_t>(std::min(facts_[term.id].uses + 1, kMany));
  };
  for (const Requirement requirement : requirements_) use(requirement.condition);
  std::ranges::for_each(model.objectives, use);
  for (const SearchPhase& phase : model.search_order) std::ranges::for_each(phase.terms, use);
  for (auto id = static_cast<std::uint32_t>(facts_.size()); id-- > 0;) {
    poll_stop();
    if (facts_[id].uses != 0) std::ranges::for_each(model.terms.operands(Term{id}), use);
  }
}

void ModelStructure::describe(const Terms& terms, Term term) {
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
  if (is_comparison(op)) {
    facts.is_logic = operands.size() == 1 && terms.op(operands[0]) == Op::Variable;
  } else {
    facts.is_logic = (operation(op).family == Operation::Family::Leaf || is_connective(op)) &&
                     std::ranges::all_of(operands, [&](Term operand) { return is_logic(operand); });
  }
  if (facts.height >= kDeepestRecursion) {
    deep_terms_.push_back(term);
    facts.height = 0;
  }
}

}  // namespace btlang
