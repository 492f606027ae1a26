#pragma once

#include <cstdint>

#include <functional>
#include <span>

#include "runtime/compile/literal.hpp"

namespace btlang {

class TrailStore;

// Choices that change the speed of the learning search and never its answers. Tests make the rare frequent.
struct LearningTuning {
  std::uint64_t restart_unit = 64;  // Conflicts, times the Luby sequence.
  std::uint64_t first_reduction = 2000;
  std::uint64_t reduction_growth = 300;
  std::uint64_t longest_reduction_gap = 30'000;
  std::uint32_t glue_kept_for_ever = 2;
  double atom_decay = 0.95;
  double clause_decay = 0.999;
  bool hasty = false;  // Starts every strategy at once, whether or not it looks useful.

  // Is shown the store at each conflict, with the clause to be learned, unless that holds only for a while.
  std::function<void(TrailStore& store, std::span<const Lit> learned)> inspect;
};

}  // namespace btlang
