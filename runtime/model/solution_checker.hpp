#pragma once

#include <span>
#include <vector>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/model.hpp"

namespace btlang {

// Judges a value for each variable by the Model alone.
class SolutionChecker {
 public:
  explicit SolutionChecker(const Model& model);

  bool accepts(std::span<const Int> values, std::span<const Clue> clues);

  // The objectives' values in the solution last accepted.
  [[nodiscard]] std::span<const Int> objectives() const { return objectives_; }

 private:
  const Model* model_;
  Evaluator evaluator_;
  std::vector<Int> objectives_;
};

}  // namespace btlang
