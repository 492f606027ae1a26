#pragma once

#include "runtime/runtime.hpp"

namespace btlang {

// Answers requests about a Model that has a state space. The Model must outlive it.
class PathSolver {
 public:
  explicit PathSolver(const Model& model) : model_(&model) {}

  // Throws NegativeCost, and Overflow for a path whose cost does not fit.
  Answer solve(const Request& request, Listener& listener);

 private:
  const Model* model_;
};

}  // namespace btlang
