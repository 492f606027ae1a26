#pragma once

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// For conditions that each put one variable before another: makes the order strict where the two must differ,
// and states that opposite orders exclude each other. Bounds would show that only value by value.
void relate_orders(ProblemBuilder& builder);

}  // namespace btlang
