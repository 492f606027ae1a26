#pragma once

#include <span>

#include "runtime/model/domain.hpp"
#include "runtime/model/term.hpp"

namespace btlang {

// An interval that holds the result of Product, Quotient, Remainder, Power, Abs, Min or Max whenever each
// operand is inside its own. The ends saturate.
Interval result_bounds(Op op, std::span<const Interval> operands);

}  // namespace btlang
