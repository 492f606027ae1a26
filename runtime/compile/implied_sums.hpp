#pragma once

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// An AllDifferent that needs all its values has a known sum. Adds the short equations that are left when
// stated sums are taken away from a few of those.
void add_implied_sums(ProblemBuilder& builder);

}  // namespace btlang
