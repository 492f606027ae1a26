#include "runtime/model/solution_checker.hpp"

#include <algorithm>

namespace btlang {

SolutionChecker::SolutionChecker(const Model& model, const StopFlag* stop)
    : model_(&model), objectives_(model.objectives.size()), evaluator_(model.terms, sort_out_roots(), stop) {}

std::vector<Term> SolutionChecker::sort_out_roots() {
  std::vector<Term> roots = model_->objectives;
  for (const Constraint& constraint : model_->constraints) {
    if (!take_as_pair(constraint.condition)) roots.push_back(constraint.condition);
  }
  root_count_ = roots.size();
  return roots;
}

bool SolutionChecker::take_as_pair(Term condition) {
  const Terms& terms = model_->terms;
  if (terms.op(condition) != Op::Not) return false;
  const Term equation = terms.operands(condition)[0];
  const std::span<const Term> sides = terms.operands(equation);
  const auto is_variable = [&](Term side) { return terms.op(side) == Op::Variable; };
  if (terms.op(equation) != Op::IsZero ||
      !std::ranges::equal(terms.numbers(equation), std::array{1, -1, 0}) ||
      !std::ranges::all_of(sides, is_variable)) {
    return false;
  }
  different_pairs_.emplace_back(terms.variable_index(sides[0]), terms.variable_index(sides[1]));
  return true;
}

bool SolutionChecker::accepts(std::span<const Int> values, std::span<const Clue> clues) {
  for (const Int* value = values.data(); const Variable& variable : model_->variables) {
    if (!variable.domain.contains(*value++)) return false;
  }
  for (const Clue clue : clues) {
    if (values[clue.variable] != clue.value) return false;
  }
  for (const auto& [first, second] : different_pairs_) {
    if (values[first] == values[second]) return false;
  }
  evaluator_.run(values);
  for (std::size_t root = objectives_.size(); root < root_count_; ++root) {
    if (evaluator_[root] == 0) return false;
  }
  for (std::size_t at = 0; at < objectives_.size(); ++at) objectives_[at] = evaluator_[at];
  return true;
}

}  // namespace btlang
