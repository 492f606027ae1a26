#pragma once

#include <functional>

#include "runtime/runtime.hpp"

namespace btlang {

enum class Generated : std::uint8_t {
  All,
  NoSolution,
  Undetermined,  // Even with every cell of the given filled, other variables can differ.
  NoMore,        // Very many tries in a row gave only puzzles that were made before.
  Stopped,
};

// Takes the clues of a puzzle, in the order of the given's cells. No two calls overlap.
using PuzzleSink = std::function<void(std::span<const Clue>)>;

// Makes `count` different puzzles for one of the Model's givens, each with exactly one solution and no clue
// to spare. Other givens keep their stated clues, and any objective is ignored. The request gives the seed,
// the threads and the limits; the puzzles and their order depend only on the seed.
Generated generate(const Model& model, std::size_t given, std::uint64_t count, const Request& request,
                   const PuzzleSink& sink);

}  // namespace btlang
