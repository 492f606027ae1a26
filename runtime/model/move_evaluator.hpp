#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/model.hpp"

namespace btlang {

std::vector<Term> constraint_conditions(const Model& model);

// The one definition of what moves mean, on plain values. A state is a value for each variable.
class MoveEvaluator {
 public:
  enum class Outcome : std::uint8_t { Made, GuardFails, LeavesDomain };

  explicit MoveEvaluator(const Model& model);

  // Writes the new state to `to`. Whether it meets the constraints is for broken_constraint to say.
  Outcome apply(std::uint32_t move, std::span<const Int> from, std::span<Int> to);
  // Of the move last applied.
  [[nodiscard]] Int cost() const { return cost_; }

  [[nodiscard]] bool inside_domains(std::span<const Int> state) const;
  // These two take a state that is inside the domains.
  std::optional<std::uint32_t> broken_constraint(std::span<const Int> state);
  bool at_target(std::span<const Int> state);

 private:
  const Model* model_;
  const StateSpace* space_;
  Evaluator constraints_;
  Evaluator target_;
  std::vector<std::optional<Evaluator>> moves_;  // Each is made when first used.
  Int cost_ = 0;
};

}  // namespace btlang
