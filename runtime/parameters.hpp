// The one table of parameters. They change how fast a Solver is, and never whether its answers are right.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/work.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang {

struct Lit;
class TrailStore;

// A row in parameters.cpp gives each number and switch the name by which the command line sets it.
struct Parameters {
  // Subsolvers, by name or by family: "lns" stands for "lns:random" and its like.
  std::vector<std::string> only;  // If there are any here, no others run.
  std::vector<std::string> without;

  // Rewrites. The file that does each one describes it.
  bool presolve = true;  // All those of presolve/.
  bool not_equal_cliques = true;
  bool permutation_sums = true;
  bool implied_gaps = true;  // These are part of compile/, as they work on literals.
  bool load_totals = true;
  bool opposite_orders = true;
  bool tied_values = true;
  bool time_order = true;

  // Compiling: the sizes at which one encoding gives way to another.
  // Widths of domains that get a literal for each value, by how the variable is used.
  std::uint64_t values_when_compared = 64;
  std::uint64_t values_when_differing = 256;
  std::uint64_t values_when_distinct = 4096;
  std::uint64_t values_when_key = 1U << 16U;
  std::uint64_t value_atoms_in_all = 1U << 23U;
  // A wider one gets them once it meets a constant for every this many values.
  std::uint64_t values_per_comparison = 8;
  // Two variables with no more are compared value by value.
  std::uint64_t values_in_clauses = 40;
  // A function of one variable with no more becomes a lookup.
  std::uint64_t values_in_map = 256;
  // No more wide items differ with exceptions pair by pair.
  std::uint64_t items_in_pairs = 3;
  // A sum avoids this many values without a variable of its own.
  std::uint64_t holes_in_sum = 4;
  // The limits on turning small constraints into tables.
  std::uint64_t rows_tabulated = 4096;
  std::uint64_t steps_tabulated_in_all = 3'000'000;
  // A larger table keeps its propagator when learning.
  std::uint64_t cells_in_clauses = 400'000;
  // Pairs of tasks that get a literal for their order.
  std::uint64_t ordered_pairs = 300'000;
  std::uint64_t tasks_in_edge_finding = 128;

  // The scheduler.
  bool eager = false;         // Starts every subsolver and thread at once, and takes very short turns.
  double floor_share = 0.01;  // Of the work, for every subsolver that can run.
  // The share of the heuristic that supplies the incumbent of a long run, and what makes a run long.
  double supplier_share = 0.85;
  std::uint64_t long_run = 250 * kMillisecondOfWork;
  // A tree search that expects to finish within the work done so far has its share multiplied by this.
  double finishing_bonus = 2;
  double enumeration_bonus = 8;  // For the searches without learning, when all solutions are wanted.
  std::uint64_t longest_turn = 20 * kMillisecondOfWork;
  std::uint64_t work_before_threads = 20 * kMillisecondOfWork;
  std::uint64_t most_threads = 8;  // More would mostly repeat each other, and each has a store of its own.
  // A list is left to one subsolver once the solutions that others might repeat hold this many values.
  std::uint64_t most_values_remembered = 1U << 16U;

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

  // Whether `only` and `without` let this subsolver run.
  [[nodiscard]] bool allows(std::string_view subsolver) const;
  // Sets the number or switch of this name. Throws std::invalid_argument with what would have been right.
  void set(std::string_view name, std::string_view value);
};

inline std::string_view family_of(std::string_view subsolver) {
  return subsolver.substr(0, subsolver.find(':'));
}

std::vector<std::string_view> parameter_names();
// The switches among them that turn a rewrite off.
std::vector<std::string_view> rewrite_names();

}  // namespace btlang
