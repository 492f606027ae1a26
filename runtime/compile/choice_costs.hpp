#pragma once

#include "runtime/compile/linear_encoding.hpp"

namespace btlang {

// An equal form, in which the literals about one variable are one lookup of its cost wherever no value of
// the variable escapes them all. Apart, each of them could be 0.
LinearForm with_costs_by_variable(ProblemBuilder& builder, const LinearForm& form);

}  // namespace btlang
