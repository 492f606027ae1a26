#pragma once

#include <optional>
#include <vector>

#include "runtime/model/model.hpp"
#include "runtime/symmetry/symmetry.hpp"

namespace btlang {

// An objective that asks only for the greatest of some variables to be low, as in using the fewest colours.
// That reads them by size, and yet it never suffers when the lower of two values is used first.
class Ceiling {
 public:
  // It is their maximum, or a variable that these conditions put above each of them.
  static std::optional<Ceiling> of(const Model& model, const Terms& terms, std::span<const Term> conditions);

  [[nodiscard]] bool covers(std::size_t variable) const { return covered_[variable]; }
  // What the Model says besides.
  [[nodiscard]] const std::vector<Term>& other_conditions() const { return other_conditions_; }
  [[nodiscard]] const std::vector<Term>& other_objectives() const { return other_objectives_; }

  // Whether no solution's image is both earlier and higher.
  [[nodiscard]] bool allows(const Symmetry& symmetry) const;

 private:
  void cover_those_below(Term top, const Terms& terms, std::span<const Term> conditions);

  std::vector<bool> covered_;
  std::vector<Term> other_conditions_;
  std::vector<Term> other_objectives_;
};

}  // namespace btlang
