#pragma once

#include "runtime/search/groups/other_constraints.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// The nodes that are still to be propagated, from `bottom` up to just below `end`.
struct GroupStack {
  Segments::Row* cells = nullptr;
  float* shares = nullptr;
  std::size_t bottom = 0;
  std::size_t end = 0;
  OtherConstraints* others = nullptr;  // Unless the segments are everything.
};

// Searches until the stack is empty or the tally's work reaches `until`. Unless it is counting, it also ends
// at a solution, which it leaves at `end`.
using GroupLoop = void (*)(const Segments& segments, GroupStack& stack, bool counting, Tally& tally,
                           Work until);

// Null if the instruction set has none. It adds to the segments what the loop needs.
GroupLoop prepare_group_loop(Segments& segments, InstructionSet set);

}  // namespace btlang
