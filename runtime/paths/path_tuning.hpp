#pragma once

#include <cstddef>

#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// The sizes, in states, at which one method gives way to the next. None of this changes an answer.
struct PathTuning {
  std::size_t always_swept = std::size_t{1} << 26U;  // With no more possible states, one path is a shortest.
  std::size_t first_look = std::size_t{1} << 16U;    // Breadth first, before any guess at what is near.
  std::size_t first_guess = std::size_t{1} << 18U;   // The first way to guess, before the second.
  std::size_t always_kept = std::size_t{1} << 22U;   // Past this, a space like a tree is walked as one.
  std::size_t largest_tallied = 1024;                // A larger knot of cycles has its paths visited singly.
  InstructionSet instruction_set = best_instruction_set();
};

}  // namespace btlang
