#pragma once

#include <vector>

#include "runtime/compile/problem.hpp"

namespace btlang {

// How much each variable is constrained, relative to the average. In a sum, a term counts by its width.
std::vector<float> involvement_of(const Problem& problem);

}  // namespace btlang
