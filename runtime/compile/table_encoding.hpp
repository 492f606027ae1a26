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

// The support encoding (Bacchus) of a table whose cells are literals, of which each column has one true: each
// needs a row that has it, and a row needs all its literals.
void add_supports(ProblemBuilder& builder, std::span<const Lit> cells, std::size_t arity, Lit condition);

}  // namespace btlang
