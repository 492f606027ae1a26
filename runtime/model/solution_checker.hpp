#pragma once

#include <span>
#include <vector>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/model.hpp"

namespace btlang {

// Judges a value for each variable by the Model alone.
class SolutionChecker {
 public:
  // Throws Stopped.
  explicit SolutionChecker(const Model& model, const StopFlag* stop = nullptr);

  bool accepts(std::span<const Int> values, std::span<const Clue> clues);

  // The objectives' values in the solution last accepted.
  [[nodiscard]] std::span<const Int> objectives() const { return objectives_; }

 private:
  // The objectives, and then the constraints that are not taken as pairs.
  std::vector<Term> sort_out_roots();
  bool take_as_pair(Term condition);

  const Model* model_;
  std::vector<Int> objectives_;
  // Models often have hundreds of "x != y", which would take far longer to evaluate than to solve.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> different_pairs_;
  std::size_t root_count_ = 0;
  Evaluator evaluator_;  // Last, as making it fills those above.
};

}  // namespace btlang
