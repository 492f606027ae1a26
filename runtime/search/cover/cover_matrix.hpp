// An ExactCover as lanes of 16 bits, 32 of them side by side in a line of 64 bytes.
//
// Each choice has a lane, with a bit for each option that is left and a top bit that says it is still open.
// A choice with more options goes on in the same lane of the next lines. Taking an option is an AND with its
// row, which empties the lanes of its own choices and clears the options that it conflicts with.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "runtime/search/cover/exact_cover.hpp"
#include "runtime/search/tree/walk.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang {

using Lane = std::uint16_t;
inline constexpr std::uint32_t kLaneBits = 16;
inline constexpr std::uint32_t kLineLanes = 32;
inline constexpr Lane kOpenBit = 0x8000;

struct alignas(64) Line {
  std::array<Lane, kLineLanes> lanes;
};

// Bits and lanes are numbered from the start of a state.
inline Lane& lane_at(Line* state, std::uint32_t lane) {
  return state[lane / kLineLanes].lanes[lane % kLineLanes];
}

struct CoverMatrix {
  ExactCover cover;  // Without its conflicts.
  std::uint32_t lines = 0;
  std::vector<std::uint32_t> heights;     // For each 32 choices, the lines that they take.
  std::vector<std::uint32_t> first_lane;  // For each choice.
  std::uint32_t choice_bits = 0;          // Enough to number them.

  std::vector<Line> full;
  std::vector<Line> rows;
  std::vector<std::uint16_t> option_at;             // For each bit.
  std::vector<std::vector<std::uint32_t>> bits_of;  // For each option.

  void remove(Line* state, std::uint32_t option) const {
    for (const std::uint32_t bit : bits_of[option])
      lane_at(state, bit / kLaneBits) &= ~(1U << (bit % kLaneBits));
  }

  [[nodiscard]] bool has(Line* state, std::uint32_t option) const {
    const std::uint32_t bit = bits_of[option].front();
    return ((lane_at(state, bit / kLaneBits) >> (bit % kLaneBits)) & 1U) != 0;
  }

  [[nodiscard]] std::uint16_t options_left(Line* state, std::uint32_t choice) const;
};

// Null if a state would be so large that propagating only what changes is faster.
std::shared_ptr<const CoverMatrix> lay_out_matrix(ExactCover cover);

// A node whose options for one choice have not all been tried.
struct CoverNode {
  std::uint32_t lane = 0;
  Lane untried = 0;         // Those in `lane`.
  std::uint16_t left = 0;   // Those in all of the choice's lanes.
  std::uint32_t depth = 0;  // How many options were taken on the way here.
  float share = 0;          // Of the tree, under each option.
};

// A stack of nodes, from `bottom` up to just below `end`.
struct Stack {
  std::uint32_t bottom = 0;
  std::uint32_t end = 0;
};

// What the vector loop works on. A node's state has the same index as the node.
struct CoverStacks {
  const CoverMatrix* matrix = nullptr;
  Line* states = nullptr;
  CoverNode* nodes = nullptr;
  std::span<Stack> stacks;
  std::uint16_t* path = nullptr;  // The options taken, by depth. Null when counting.
  std::uint32_t solution_depth = 0;
};

// Takes a step on each stack in turn, so that the processor can overlap them. It ends after that many
// rounds, when a stack runs out, or at a solution if there is a path.
using CoverLoop = void (*)(CoverStacks& stacks, std::uint64_t rounds, Tally& tally);
CoverLoop cover_loop_for(InstructionSet set);

}  // namespace btlang
