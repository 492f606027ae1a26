#pragma once

#include <vector>

#include "runtime/search/count/live_constraints.hpp"

namespace btlang {

struct Sweep {
  std::vector<std::uint32_t> order;
  double subproblems = 0;  // A rough upper bound on how many different ones lie along it.
};

// The open variables, in an order that keeps few constraints between those before a point and those after.
Sweep plan_sweep(const Domains& domains, const LiveConstraints& constraints);

}  // namespace btlang
