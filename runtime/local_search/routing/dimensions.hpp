#pragma once

#include "runtime/local_search/routing/routing_problem.hpp"

namespace btlang::local {

// Takes the constraints that speak of one arc at a time out of the problem, as Dimensions and forbidden arcs.
// It turns the tour round if its quantities grow the other way. `forbidden` has a row for each tail.
void find_dimensions(Tabulator& tabulator, RoutingProblem& problem, std::vector<bool>& forbidden);

}  // namespace btlang::local
