#pragma once

#include "runtime/local_search/scheduling/scheduling_problem.hpp"

namespace btlang::local {

// Two tasks, each in one mode, of which one must wait for the other.
struct Clash {
  std::array<TaskId, 2> tasks;
  std::array<std::uint32_t, 2> modes;
  std::array<Int, 2> lags;  // From the start of each to that of the other, if it goes first.
};

// Covers the clashes by cliques, and makes a machine of each. False if they do not look like machines.
bool add_machines(std::span<const Clash> clashes, SchedulingProblem& problem);

}  // namespace btlang::local
