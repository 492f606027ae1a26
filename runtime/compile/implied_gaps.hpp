#pragma once

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// Narrows each `d == x - y` by the chains of inequalities between x and y, which bounds alone never see.
// The chains are the shortest paths of the Floyd-Warshall algorithm.
void narrow_by_implied_gaps(ProblemBuilder& builder);

}  // namespace btlang
