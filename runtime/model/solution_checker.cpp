#include "runtime/model/solution_checker.hpp"

namespace btlang {
namespace {

std::vector<Term> objectives_then_constraints(const Model& model) {
  std::vector<Term> roots = model.objectives;
  roots.reserve(roots.size() + model.constraints.size());
  for (const Constraint& constraint : model.constraints) roots.push_back(constraint.condition);
  return roots;
}

}  // namespace

SolutionChecker::SolutionChecker(const Model& model)
    : model_(&model),
      evaluator_(model.terms, objectives_then_constraints(model)),
      objectives_(model.objectives.size()) {}

bool SolutionChecker::accepts(std::span<const Int> values, std::span<const Clue> clues) {
  for (std::size_t at = 0; at < model_->variables.size(); ++at) {
    if (!model_->variables[at].domain.contains(values[at])) return false;
  }
  for (const Clue clue : clues) {
    if (values[clue.variable] != clue.value) return false;
  }
  evaluator_.run(values);
  for (std::size_t at = 0; at < model_->constraints.size(); ++at) {
    if (evaluator_[objectives_.size() + at] == 0) return false;
  }
  for (std::size_t at = 0; at < objectives_.size(); ++at) objectives_[at] = evaluator_[at];
  return true;
}

}  // namespace btlang
