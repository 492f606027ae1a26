#pragma once

#include "runtime/search/subsolver.hpp"

namespace btlang {

// Which variables a large neighbourhood search sets free.
enum class Neighbourhood : std::uint8_t {
  Random,
  Adjacent,    // Those declared together.
  Linked,      // Those of constraints that share variables.
  SameValues,  // Those that have one of a few values.
  TimeWindow,  // The tasks that start in one stretch of time.
  Route,       // The stops of a circuit that lie near one.
  Rins,        // Those on which the linear relaxation disagrees (Danna, Rothberg and Le Pape, 2005).
};

// Large neighbourhood search (LNS: Shaw, 1998), which keeps most of the incumbent and searches the rest.
SubsolverFactory lns(Neighbourhood kind);

}  // namespace btlang
