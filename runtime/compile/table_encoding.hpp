#pragma once

#include <span>
#include <vector>

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// If the condition holds, the items equal one of the rows, which stand one after the other.
void add_table(ProblemBuilder& builder, std::span<const View> items, std::span<const Int> rows,
               Lit condition = kTrueLit);

// If the condition holds, they equal none.
void add_forbidden_rows(ProblemBuilder& builder, std::span<const View> items, std::span<const Int> rows,
                        Lit condition);

// As Op::Regular: a variable for the state after each item, and a table for each step.
void add_regular(ProblemBuilder& builder, std::span<const View> word, const ConstantTable& transitions,
                 Int start, std::span<const Int> accepting);

}  // namespace btlang
