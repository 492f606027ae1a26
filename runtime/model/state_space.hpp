#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/model/origins.hpp"
#include "runtime/model/terms.hpp"

namespace btlang {

// The variable whose index is `first + key`. Wherever it is written, the key is from 0 and below `count`.
struct StateCell {
  std::uint32_t first = 0;
  std::uint32_t count = 1;
  Term key = Terms::kFalse;

  [[nodiscard]] bool may_meet(const StateCell& other) const {
    return first < other.first + other.count && other.first < first + count;
  }
};

struct StateWrite {
  Term condition;
  StateCell cell;
  Term value;
};

// All its terms read the state before the move. move_builder.hpp makes one from assignments.
struct Move {
  std::string label;
  OriginId origin;
  Term guard;  // Includes that the move's values are defined.
  Term fits;   // Whether the new state is inside the domains.
  Term cost;
  std::vector<StateWrite> writes;  // Of two to one variable, the later wins.
};

// A problem of moves. The Model's variables are the state, and its constraints hold in every state.
struct StateSpace {
  enum class Measure : std::uint8_t { None, Steps, Cost };

  std::vector<Int> start;
  std::vector<Move> moves;
  Term target;
  Measure measure = Measure::None;
  bool maximize = false;
};

// Thrown by a search that finds an open move whose cost, which depends on the state, is below 0.
struct NegativeCost : std::runtime_error {
  NegativeCost(const Move& move, Int cost)
      : std::runtime_error("a cost may not be negative, but the move \"" + move.label + "\" can cost " +
                           std::to_string(cost)),
        origin(move.origin) {}

  OriginId origin;
};

}  // namespace btlang
