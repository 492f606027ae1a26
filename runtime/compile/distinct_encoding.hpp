// Constraints under which values are not taken twice.
#pragma once

#include <span>
#include <vector>

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

void add_all_different(ProblemBuilder& builder, std::span<const View> items);

// The slower form, which allows values that may repeat, and a condition.
void add_all_different(ProblemBuilder& builder, std::span<const View> items, std::span<const Int> exceptions,
                       Lit condition);

// False, with only the domains narrowed, if it is too large to have an atom for each pair.
bool try_add_inverse(ProblemBuilder& builder, std::span<const View> both);

void add_circuit(ProblemBuilder& builder, std::span<const View> next, bool may_skip);

}  // namespace btlang
