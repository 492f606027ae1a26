// The instruction set of the vector machine. A program works on many nodes or states at once, one in each
// lane, so that its loops are vector code and the cost of interpreting it is shared. It has two hosts: the
// batch walk of search/batch, with 32-bit lanes, and the successor generator of paths/lanes, with 64-bit
// lanes.
#pragma once

#include <cstdint>

namespace btlang {

// The fields out, a, b, c and d name columns, which hold a number for each lane, unless a line says
// otherwise. Column 0 holds 0. Arithmetic wraps, which is exact wherever a term's value fits a lane.
enum class Code : std::uint8_t {
  // Arithmetic, which arithmetic_inl.hpp runs for both hosts.
  Add,        // out = a + b + k
  AddScaled,  // out = a + b * m + k
  Product,    // out = a * b
  Min,        // out = min(a, b)
  Max,        // out = max(a, b)
  Abs,        // out = |a + k|
  Extract,    // out = (a >> c & m) + k, for a number c
  InRange,    // out = a + k <= m, unsigned
  Choose,     // out = c >= k ? b : a

  // Each host keeps its own tables and lists of operands. A key out of range counts as the nearest.
  Lookup,    // out = the entry of a table at key a
  Evaluate,  // out = `meaning` of term k, lane by lane

  // The batch walk rejects nodes.
  KeepWithin,   // Unless a - b + k <= m, unsigned.
  KeepOutside,  // If so.
  Mark,         // out = a with bit b + k set, if m has it. Rejects where a had it already.

  // The successor generator keeps conditions as masks, with a bit for each lane, and reads packed states.
  AddIf,     // out = a + (mask c ? 1 : 0)
  Select,    // out = mask c ? a : b
  ReadRun,   // out = the state's variable in run k at key b, or a where the key is in an earlier run
  StoreRun,  // out = a with the variable in run k at key b, if any, set to d, in the lanes of mask c
  Match,     // mask out = (a & m) == k
  Within,    // mask out = a - b - k <= m, unsigned
  All,       // mask out = all of the c masks listed from b
  Read,      // out = the state's variable at key a of the c listed from b, in the active lanes
  Pick,      // out = the column at key a of the c listed from b, in the active lanes
  Store,     // Sets variable k + a of the new state to b, in the active lanes of mask c.
  Begin,     // Makes the lanes of mask c active, or with none skips the next k instructions.
  Emit,      // The active lanes have a successor by move k, of cost a, with its words listed from b.
};

struct Instruction {
  Code code;
  std::uint32_t out = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t d = 0;
  std::uint64_t m = 0;  // These two are cut to the width of a lane.
  std::uint64_t k = 0;
};

}  // namespace btlang
