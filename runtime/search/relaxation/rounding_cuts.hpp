#pragma once

#include <span>
#include <vector>

#include "runtime/search/relaxation/row_pool.hpp"

namespace btlang {

// Mixed-integer rounding of single rows, and of the combinations of rows that make a column fractional
// (Gomory's cuts). The simplex only suggests what to round: each cut is derived in integers.
// `bounds` hold at the root. Returns the best of those that the simplex's solution breaks.
std::vector<LinearProgramme::Row> rounding_cuts(const LinearProgramme& programme,
                                                std::span<const Interval> bounds,
                                                std::span<const RowPool::ActiveRow> rows,
                                                const Simplex& simplex, Work& work);

}  // namespace btlang
