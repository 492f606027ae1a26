#pragma once

#include <memory>

#include "runtime/local_search/local_search.hpp"
#include "runtime/local_search/routing/routing_problem.hpp"

namespace btlang::local {

// Simulated annealing on a tour. A move is priced on its arcs first, then on its dimensions, and only then on
// the rest of the model, so most are refused in a few steps. Both arguments must outlive it.
std::unique_ptr<LocalSearch> make_route_search(Tabulator& tabulator, const RoutingProblem& problem,
                                               std::uint64_t seed);

}  // namespace btlang::local
