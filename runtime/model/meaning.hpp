#pragma once

#include <span>

#include "runtime/model/terms.hpp"

namespace btlang {

// The value of an operation, other than Variable, on these operand values. This is the one definition
// of what terms mean: it folds constants, checks solutions, and is the oracle of the tests.
Int meaning(const Terms& terms, Op op, std::span<const Int> operands, std::span<const Int> numbers);

// The connected pieces that the nodes which are on make, with operands and numbers as for Op::Connected.
Int count_pieces(std::span<const Int> on, std::span<const Int> ends);

}  // namespace btlang
