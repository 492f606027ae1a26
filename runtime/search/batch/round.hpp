#pragma once

#include <array>

#include "runtime/search/batch/program.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang::batch {

inline constexpr std::uint32_t kBatch = 256;
inline constexpr std::uint32_t kWidestVector = 16;

// A level takes no more children once it has a batch, so it holds under two. A vector may reach past them.
struct alignas(64) Lanes : std::array<Lane, 2 * kBatch + kWidestVector> {};

// One value for each node of a batch, and the children that this gives.
struct Round {
  const Rules* rules = nullptr;
  const Level* level = nullptr;
  Lanes* columns = nullptr;
  std::uint32_t nodes = 0;
  Level::Window window{};
  bool opens_window = false;

  Lanes* children = nullptr;  // The first of the columns that are carried down.
  std::uint32_t child_count = 0;
  bool has_untried = false;  // Afterwards: whether some node has more values in the window.
};

using RoundLoop = void (*)(Round& round);
RoundLoop round_loop_for(InstructionSet set);

}  // namespace btlang::batch
