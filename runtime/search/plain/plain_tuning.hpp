#pragma once

#include <cstdint>

#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// Choices that change the speed of plain search and never its answers. Tests try them all.
struct PlainTuning {
  enum class Cache : std::uint8_t { WhereItPays, Never, Always };

  InstructionSet instruction_set = best_instruction_set();
  bool group_walk = true;
  bool lane_walk = true;
  bool batch_walk = true;
  bool store_walk = true;  // If not, the first of the others that fits works alone.
  bool always_trail = false;
  bool hasty = false;  // Starts at once whatever otherwise waits for a run to prove long.
  Cache cache = Cache::WhereItPays;
};

}  // namespace btlang
