// The load-sum rule of bin packing (Shaw), for bins that are written as plain sums.
#pragma once

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// Where each item puts its weight into exactly one of some sums, as into bins, the sums have a known total.
// Gives each a variable and states that, so that room which one of them wastes is missed by the others.
void add_load_totals(ProblemBuilder& builder);

}  // namespace btlang
