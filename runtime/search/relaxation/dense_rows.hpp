#pragma once

#include <cstddef>

namespace btlang {

// Rows are padded with zeros to a multiple of this.
inline constexpr std::size_t kRowPadding = 8;

// Subtracts `factor` times `source` from `target`, and returns the squared length of the result.
using RowSubtraction = double (*)(double* target, const double* source, double factor,
                                  std::size_t padded_size);

// The version for this CPU. All give the same bits.
RowSubtraction row_subtraction();

}  // namespace btlang
