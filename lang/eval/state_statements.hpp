#pragma once

#include <cstdint>
#include <span>

#include "lang/syntax/ast.hpp"
#include "lang/var_array.hpp"

namespace btlang {

class Interpreter;

// Runs the statements of a state spec, and fills the Model's StateSpace.
class StateStatements {
 public:
  explicit StateStatements(Interpreter& interpreter);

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

 private:
  Interpreter* interpreter_;
};

}  // namespace btlang
