#pragma once

#include <optional>
#include <span>

#include "runtime/search/relaxation/linear_programme.hpp"
#include "runtime/search/relaxation/simplex.hpp"

namespace btlang {

// Reads a row as a knapsack. Of some items that are too heavy together, and that the simplex's solution
// nearly takes, one must stay out; a heavy item outside that cover counts as several. `bounds` hold at the
// root.
std::optional<LinearProgramme::Row> cover_cut(const LinearProgramme::Row& row,
                                              std::span<const Interval> bounds, const Simplex& simplex);

}  // namespace btlang
