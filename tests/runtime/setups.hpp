// The ways to run a Solver, which must all give the same answers.
#pragma once

#include <string>
#include <vector>

#include "runtime/search/portfolio/engines.hpp"

namespace btlang {

struct Setup {
  std::string name;
  Tuning tuning;
  Request request;  // But for its goal.
};

// Restarts, forgets clauses and changes strategy all the time.
Tuning restless(Tuning::Use use);

// Each store, walk and instruction set, with and without learning, the cache and threads.
std::vector<Setup> setups_for_variables(std::uint64_t seed);

// Each method, instruction set and number of threads.
std::vector<Setup> setups_for_states();

}  // namespace btlang
