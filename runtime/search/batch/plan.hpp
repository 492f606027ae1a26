#pragma once

#include "runtime/search/batch/node_stack.hpp"

namespace btlang::batch {

struct Plan {
  Program program;
  std::vector<double> work_below;  // For each level: the estimated work under one of its nodes.
};

// Samples the tree of each promising order on the stack, and takes the smallest. Null if none compiles.
std::shared_ptr<const Plan> best_plan(const Rules& rules, std::span<const Domain> domains, bool counting,
                                      NodeStack& stack, Work& work);

}  // namespace btlang::batch
