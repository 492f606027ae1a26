#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <span>

#include "runtime/compile/literal.hpp"

namespace btlang {

class TrailStore;

inline double knob(const char* name, double fallback) {
  const char* v = std::getenv(name);
  return v ? std::atof(v) : fallback;
}
#define KNOB(name, fallback)                               \
  ([] {                                                    \
    static const double knob_value = knob(name, fallback); \
    return knob_value;                                     \
  }())

// Choices that change the speed of the learning search and never its answers. Tests make the rare frequent.
struct LearningTuning {
  std::uint64_t restart_unit = KNOB("RU", 64);  // Conflicts, times the Luby sequence.
  std::uint64_t first_reduction = KNOB("FR", 2000);
  std::uint64_t reduction_growth = KNOB("RG", 300);
  std::uint64_t longest_reduction_gap = 30'000;
  std::uint32_t glue_kept_for_ever = KNOB("GL", 2);
  double atom_decay = KNOB("AD", 0.95);
  double clause_decay = 0.999;
  bool hasty = false;  // Starts every strategy at once, whether or not it looks useful.

  // Is shown the store at each conflict, with the clause to be learned, unless that holds only for a while.
  std::function<void(TrailStore& store, std::span<const Lit> learned)> inspect;
};

}  // namespace btlang
