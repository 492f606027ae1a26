// A program of the vector machine that works on up to 64 packed states at once. A number is a register, with
// a word for each lane. A condition is a mask, with a bit for each lane.
#pragma once

#include <memory>
#include <vector>

#include "runtime/paths/lanes/field_runs.hpp"
#include "runtime/vector_machine/instruction.hpp"

namespace btlang::paths {

inline constexpr std::size_t kLanes = kWordBits;

// Register 0 holds 0. The words of the state follow it, then those of the new state.
using Register = std::uint32_t;
inline constexpr Register kZeroRegister = 0;

// Masks come in pairs, a condition and its negation, so that `not` costs nothing.
using Mask = std::uint32_t;
inline constexpr Mask kNoLanes = 0;
inline constexpr Mask kAllLanes = 1;
constexpr Mask negated(Mask mask) { return mask ^ 1U; }

struct LaneProgram {
  const Terms* terms = nullptr;
  const StateLayout* layout = nullptr;
  std::vector<Instruction> instructions;
  std::vector<std::uint32_t> lists;
  std::vector<FieldRun> runs;
  std::vector<const ConstantTable*> tables;
  std::vector<std::unique_ptr<ConstantTable>> own_tables;
  std::uint32_t register_count = 0;
  std::uint32_t mask_count = 2;
  std::uint32_t result = 0;  // A mask or a register, for a program that works one out.

  static Register state_word(std::size_t word) { return static_cast<Register>(1 + word); }
  [[nodiscard]] Register new_state_word(std::size_t word) const { return state_word(layout->words() + word); }
};

}  // namespace btlang::paths
