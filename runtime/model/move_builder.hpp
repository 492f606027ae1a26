#pragma once

#include "runtime/model/model.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang {

// Turns the assignments of a move, which apply in order, into writes. Throws Overflow.
class MoveBuilder {
 public:
  explicit MoveBuilder(Model& model) : model_(&model), make_(model.terms) {}

  void set(StateWrite write);
  // Adds to what the earlier assignments have left in the cell.
  void add(StateWrite write);

  [[nodiscard]] const std::vector<StateWrite>& writes() const { return writes_; }
  // Whether the values that remain after the last write are inside their domains.
  Term fits();

 private:
  [[nodiscard]] StateCell narrowed(StateCell cell) const;
  Term hits(const StateWrite& write, const StateCell& cell);
  Term inside_domain(const StateWrite& write);

  Model* model_;
  TermBuilder make_;
  std::vector<StateWrite> writes_;
};

}  // namespace btlang
