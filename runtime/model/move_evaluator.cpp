#include "runtime/model/move_evaluator.hpp"

#include <algorithm>

namespace btlang {
namespace {

std::vector<Term> terms_of(const Move& move) {
  std::vector<Term> terms{move.guard, move.cost};
  for (const StateWrite& write : move.writes) {
    terms.insert(terms.end(), {write.condition, write.cell.key, write.value});
  }
  return terms;
}

}  // namespace

std::vector<Term> constraint_conditions(const Model& model) {
  std::vector<Term> conditions;
  conditions.reserve(model.constraints.size());
  for (const Constraint& constraint : model.constraints) conditions.push_back(constraint.condition);
  return conditions;
}

MoveEvaluator::MoveEvaluator(const Model& model)
    : model_(&model),
      space_(&model.state_space.value()),
      constraints_(model.terms, constraint_conditions(model)),
      target_(model.terms, std::array{space_->target}),
      moves_(space_->moves.size()) {}

MoveEvaluator::Outcome MoveEvaluator::apply(std::uint32_t move, std::span<const Int> from,
                                            std::span<Int> to) {
  std::optional<Evaluator>& made = moves_[move];
  Evaluator& values = made ? *made : made.emplace(model_->terms, terms_of(space_->moves[move]));
  values.run(from);
  if (values[0] == 0) return Outcome::GuardFails;
  cost_ = values[1];
  std::ranges::copy(from, to.begin());
  std::size_t root = 2;
  for (const StateWrite& write : space_->moves[move].writes) {
    if (values[root] != 0) to[write.cell.first + values[root + 1]] = values[root + 2];
    root += 3;
  }
  return inside_domains(to) ? Outcome::Made : Outcome::LeavesDomain;
}

bool MoveEvaluator::inside_domains(std::span<const Int> state) const {
  return std::ranges::equal(model_->variables, state, [](const Variable& variable, Int value) {
    return variable.domain.contains(value);
  });
}

std::optional<std::uint32_t> MoveEvaluator::broken_constraint(std::span<const Int> state) {
  constraints_.run(state);
  for (std::uint32_t at = 0; at < model_->constraints.size(); ++at) {
    if (constraints_[at] == 0) return at;
  }
  return std::nullopt;
}

bool MoveEvaluator::at_target(std::span<const Int> state) {
  target_.run(state);
  return target_[0] != 0;
}

}  // namespace btlang
