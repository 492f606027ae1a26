// The two searches that take any model.
#pragma once

#include <memory>

#include "runtime/local_search/local_search.hpp"
#include "runtime/local_search/model/tabulation.hpp"

namespace btlang::local {

// Simulated annealing on the objective, with a price on each broken constraint. Null with no objective.
std::unique_ptr<LocalSearch> make_annealing(Tabulator& tabulator, std::uint64_t seed);

// Tabu search on the broken constraints, whose weights rise while they stay broken (Morris's breakout method,
// 1993). The objective must beat the best, and is mended first, as in NuMVC (Cai and others, 2013).
std::unique_ptr<LocalSearch> make_constraint_weighting(Tabulator& tabulator, std::uint64_t seed);

}  // namespace btlang::local
