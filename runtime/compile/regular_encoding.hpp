#pragma once

#include <span>

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// As Op::Regular. The automaton is unrolled over the word (Pesant) and reduced like a decision diagram, and
// each step becomes a table.
void add_regular(ProblemBuilder& builder, std::span<const View> word, const ConstantTable& transitions,
                 Int start, std::span<const Int> accepting);

}  // namespace btlang
