#pragma once

#include <optional>
#include <vector>

#include "runtime/model/terms.hpp"

namespace btlang {

// An operation's values, at the key that is the sum of each operand times its stride, plus the offset.
struct Tabulated {
  ConstantTable values;
  std::vector<Int> strides;
  Int offset = 0;
};

// Nothing if the term's operands take too many values together.
std::optional<Tabulated> tabulate_operation(const Terms& terms, Term term);

}  // namespace btlang
