#pragma once

#include <vector>

#include "runtime/search/count/live_constraints.hpp"

namespace btlang {

// The open variables, in an order that keeps few constraints between those before a point and those after.
std::vector<std::uint32_t> sweep_order(const Domains& domains, const LiveConstraints& constraints);

}  // namespace btlang
