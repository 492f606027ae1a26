#pragma once

#include <vector>

#include "runtime/compile/problem.hpp"

namespace btlang {

// The first weights for dom/wdeg: how much each variable is constrained, relative to the average. In a sum, a
// term counts by its width.
std::vector<float> initial_weights_of(const Problem& problem);

}  // namespace btlang
