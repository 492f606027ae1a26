// A flat program that works on up to 64 states at once, one in each lane, so that its loops are vector code
// and the cost of interpreting it is shared. A number is a register, with a word for each lane. A condition
// is a mask, with a bit for each lane.
#pragma once

#include <memory>
#include <vector>

#include "runtime/paths/lanes/field_runs.hpp"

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

// Arithmetic wraps, which is exact because every term's value fits a word.
enum class LaneCode : std::uint8_t {
  Extract,    // out = (a >> c & m) + k
  Add,        // out = a + b + k
  AddScaled,  // out = a + b * m + k
  AddIf,      // out = a + (mask c ? 1 : 0)
  Product,    // out = a * b
  Min,        // out = min(a, b)
  Max,        // out = max(a, b)
  Select,     // out = mask c ? a : b
  ReadRun,    // out = the state's variable in run k at key b, or a where the key is in an earlier run
  StoreRun,   // out = a with the variable in run k at key b, if any, set to d, in the lanes of mask c
  Match,      // mask out = (a & m) == k
  Within,     // mask out = a - b - k <= m, unsigned
  All,        // mask out = all of the c masks listed from b
  Lookup,     // out = entry a of table c, or the nearest

  // These go lane by lane, through the active lanes only. A key out of range counts as the nearest.
  Read,      // out = the state's variable at key a of the c listed from b
  Pick,      // out = the register at key a of the c listed from b
  Store,     // Sets variable k + a of the new state to b, in the lanes of mask c.
  Evaluate,  // out = what term k means on the c registers listed from b

  Begin,  // Makes the lanes of mask c active, or with none skips the next k instructions.
  Emit,   // The active lanes have a successor by move k, of cost a, with its words listed from b.
};

struct LaneInstruction {
  LaneCode code;
  std::uint32_t out = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t d = 0;
  Word m = 0;
  Word k = 0;
};

struct LaneProgram {
  const Terms* terms = nullptr;
  const StateLayout* layout = nullptr;
  std::vector<LaneInstruction> instructions;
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
