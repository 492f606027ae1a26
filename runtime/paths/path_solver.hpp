#pragma once

#include "runtime/paths/path_tuning.hpp"
#include "runtime/runtime.hpp"

namespace btlang {

// Answers requests about a Model that has a state space. The Model must outlive it.
class PathSolver {
 public:
  explicit PathSolver(const Model& model, PathTuning tuning = {}) : model_(&model), tuning_(tuning) {}

  // Throws NegativeCost, and Overflow for a path whose cost does not fit.
  Answer solve(const Request& request, Listener& listener);

 private:
  const Model* model_;
  PathTuning tuning_;
};

}  // namespace btlang
