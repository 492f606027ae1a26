// The operators on whole constants, which are most of what loops and `show` work out.
#pragma once

#include <limits>
#include <optional>

#include "lang/syntax/ast.hpp"

namespace btlang {

// Nothing where the result may be a fraction or an error. Algebra::apply has every case.
inline std::optional<Int> apply_to_integers(Operator op, Int left, Int right) {
  Int result = 0;
  bool failed = true;
  switch (op) {
    case Operator::Add: failed = __builtin_add_overflow(left, right, &result); break;
    case Operator::Subtract: failed = __builtin_sub_overflow(left, right, &result); break;
    case Operator::Multiply: failed = __builtin_mul_overflow(left, right, &result); break;
    case Operator::FloorDivide: return right > 0 ? std::optional(floor_div(left, right)) : std::nullopt;
    case Operator::Modulo: return right > 0 ? std::optional(floor_mod(left, right)) : std::nullopt;
    default: break;
  }
  return failed || result == std::numeric_limits<Int>::min() ? std::nullopt : std::optional(result);
}

// For the six comparisons.
inline bool compare_integers(Operator op, Int left, Int right) {
  switch (op) {
    case Operator::Equal: return left == right;
    case Operator::NotEqual: return left != right;
    case Operator::Less: return left < right;
    case Operator::LessEqual: return left <= right;
    case Operator::Greater: return left > right;
    default: return left >= right;
  }
}

}  // namespace btlang
