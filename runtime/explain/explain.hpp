#pragma once

#include "runtime/runtime.hpp"

namespace btlang {

// Constraints and clues that cannot all hold.
struct Conflict {
  std::vector<OriginId> constraints;  // In the order of the Model. All those of one origin count as one.
  std::vector<Clue> clues;
  std::optional<std::uint32_t> empty_variable;  // If one has no value to take, nothing else is to blame.
  bool minimal = false;                         // Whether dropping any one member leaves a solution.
};

enum class Effort : std::uint8_t {
  Quick,    // A fixed amount of work, of the order of a second at most.
  Minimal,  // Until the conflict is minimal, or the request is stopped.
};

// The smallest conflict found, in a Model without a state space that has no solution with these clues.
// The request gives the threads, the memory limit and the stop flag.
Conflict explain(const Model& model, std::span<const Clue> clues, const Request& request, Effort effort);

}  // namespace btlang
