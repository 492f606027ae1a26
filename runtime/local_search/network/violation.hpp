#pragma once

#include <span>

#include "runtime/model/terms.hpp"

namespace btlang::local {

// How far a global constraint is from holding on these values of its operands: 0 exactly where it holds.
Int violation(const Terms& terms, Term constraint, std::span<const Int> operands);

}  // namespace btlang::local
