#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "lang/syntax/ast.hpp"
#include "lang/var_array.hpp"
#include "runtime/model/move_builder.hpp"

namespace btlang {

class Interpreter;

// Runs the statements of a state spec, and fills the Model's StateSpace.
class StateStatements {
 public:
  explicit StateStatements(Interpreter& interpreter) : interpreter_(&interpreter) {}

  // For each Declaration of a `state`, once its variables are in the Model.
  void declare(const Node& declaration, const VarArray& array);
  void move(const Node& statement);
  void assign(const Node& statement);
  void target(const Node& statement);
  // After the last statement. The goal is null if there is none; its objective is the Name `steps` or `cost`.
  void finish(const Node* goal);

  // The measure in the spec's units is the Model's over this.
  [[nodiscard]] Int measure_denominator() const;
  // What `show` sees under these names.
  [[nodiscard]] Value moves(std::span<const std::uint32_t> moves) const;
  [[nodiscard]] Value path(std::span<const Int> values) const;
  [[nodiscard]] Value cost(std::span<const Int> values, std::span<const std::uint32_t> moves) const;

 private:
  // The move whose body is being run.
  struct OpenMove {
    MoveBuilder builder;
    Term enclosing;                // The condition of the `if`s around it.
    std::vector<Term> conditions;  // What must hold for it to be open.
  };

  [[nodiscard]] StateSpace& space() const;
  Term condition(const Node& expression);
  Term enclosing_condition();
  Term cost_of(const Node& expression);
  void assign_cells(const VarArray& array, const Value& cells, Operator op, const Value& value);

  Interpreter* interpreter_;
  std::optional<OpenMove> open_;
  std::unordered_map<std::uint32_t, Value> cell_numbers_;  // In each array's shape, by its first variable.
  std::vector<Value> labels_;
  std::vector<Int> cost_denominators_;
  Int cost_denominator_ = 1;
  Value state_names_;
};

}  // namespace btlang
