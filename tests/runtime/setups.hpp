// The ways to run a Solver, which must all give the same answers.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/parameters.hpp"
#include "runtime/runtime.hpp"

namespace btlang {

struct Setup {
  std::string name;
  Parameters parameters;
  Request request;  // But for its goal.
};

inline const std::vector<std::string> kWalks{"groups", "exact-cover", "dfs", "batch"};

inline std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512};
  std::erase_if(sets, [](InstructionSet set) { return set > best_instruction_set(); });
  return sets;
}

// An empty report if it did not run. The request must have asked for them.
inline SubsolverReport report_of(const Answer& answer, std::string_view name) {
  const auto found = std::ranges::find(answer.subsolvers, name, &SubsolverReport::name);
  return found != answer.subsolvers.end() ? *found : SubsolverReport{};
}

inline Parameters plain_only() { return {.only = kWalks}; }
Parameters learning_only();
// Starts everything at once, and restarts, forgets clauses and changes subsolver all the time.
Parameters restless(Parameters parameters);

// Each store, walk and instruction set, with and without learning, the cache and threads.
std::vector<Setup> setups_for_variables(std::uint64_t seed);

// Each method, instruction set and number of threads.
std::vector<Setup> setups_for_states();

}  // namespace btlang
