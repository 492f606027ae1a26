#pragma once

#include "runtime/goal/goal_driver.hpp"
#include "runtime/parameters.hpp"

namespace btlang {

// Searches a Model that has a state space. Throws NegativeCost, and Overflow for a path whose cost does not
// fit.
void search_paths(const Model& model, const Parameters& parameters, GoalDriver& driver);

}  // namespace btlang
