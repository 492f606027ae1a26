#pragma once

#include <memory>
#include <vector>

#include "runtime/search/learning/strategy.hpp"
#include "runtime/symmetry/symmetry_finder.hpp"

namespace btlang {

// For a search that wants one solution or one optimum, and has no clues. An episode looks for a symmetry, and
// states that a solution comes no later than its image, in one order of the variables. The first of the best
// solutions meets all that. It only holds under a guard, as it makes solutions harder to come upon.
class SymmetryBreaking : public Strategy {
 public:
  SymmetryBreaking(Learner& learner, const Structure& structure)
      : learner_(&learner), structure_(&structure) {}

  [[nodiscard]] double weight() const override;
  Allowance start() override;
  void finish(Verdict /*verdict*/) override {}

  // If this cannot hold, there is no solution at all. Nothing until a symmetry is found.
  [[nodiscard]] std::optional<Fact> guard() const { return guard_; }

 private:
  void look_further();
  void choose_order();
  void put_first(const Symmetry& symmetry);
  void compare_with_itself(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied);
  void compare_with_source(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied);
  Fact add_switch();
  void forbid(const std::vector<Fact>& facts);

  Learner* learner_;
  const Structure* structure_;
  std::unique_ptr<SymmetryFinder> finder_;
  bool done_ = false;
  std::vector<std::uint32_t> order_;
  std::optional<Fact> guard_;
};

}  // namespace btlang
