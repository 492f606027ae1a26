// The one table of parameters. They change how fast a Solver is, and never whether its answers are right.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/simd/instruction_set.hpp"

namespace btlang {

struct Lit;
class TrailStore;

// A row in parameters.cpp gives each number and switch the name by which the command line sets it.
struct Parameters {
  // Subsolvers, by name or by family: "lns" stands for "lns:random" and its like.
  std::vector<std::string> only;  // If there are any here, no others run.
  std::vector<std::string> without;

  // Rewrites.

  // The scheduler.
  bool eager = false;  // Starts every subsolver and thread at once, and takes very short turns.

  // Plain search.
  InstructionSet instruction_set = best_instruction_set();
  bool always_trail = false;  // The packed store keeps a trail even where copying it would be faster.

  // Clause learning.
  std::uint64_t restart_unit = 64;  // Conflicts, times the Luby sequence.
  std::uint64_t first_reduction = 2000;
  std::uint64_t reduction_growth = 300;
  std::uint64_t longest_reduction_gap = 30'000;
  std::uint64_t glue_kept_for_ever = 2;
  double atom_decay = 0.95;
  double clause_decay = 0.999;
  // Tests see the store at each conflict, with the clause to be learned, unless that is a temporary one.
  std::function<void(TrailStore& store, std::span<const Lit> learned)> inspect;

  // State spaces: the numbers of states at which one method gives way to the next.
  std::uint64_t always_swept = 1U << 26U;  // With no more possible states, one path is a shortest one.
  std::uint64_t first_look = 1U << 16U;    // Breadth-first search, before any greedy one.
  std::uint64_t first_guess = 1U << 18U;   // The first tie-break of greedy search, before the second.
  std::uint64_t always_kept = 1U << 22U;   // Past this, a space that is like a tree is walked as one.
  std::uint64_t largest_tallied = 1024;    // A larger strong component has its paths visited one by one.

  // Sets the number or switch of this name. Throws std::invalid_argument with what would have been right.
  void set(std::string_view name, std::string_view value);
};

std::vector<std::string_view> parameter_names();
// The switches among them that turn a rewrite off.
std::vector<std::string_view> rewrite_names();

}  // namespace btlang
