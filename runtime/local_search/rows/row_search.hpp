#pragma once

#include <memory>

#include "runtime/local_search/local_search.hpp"
#include "runtime/local_search/model/tabulation.hpp"

namespace btlang::local {

// For rows that meet only in sums, as in a roster: solves one row at a time against prices on those sums.
// Throws Unsuited where the model has another form.
std::unique_ptr<LocalSearch> make_row_search(Tabulator& tabulator, std::uint64_t seed);

}  // namespace btlang::local
