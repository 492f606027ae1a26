#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/model/integer.hpp"
#include "runtime/model/term.hpp"

namespace btlang {

// Sets, or adds to, the variable whose index is `cell`, if `condition` holds.
struct Assignment {
  Term condition;
  Term cell;
  Term value;
  bool adds = false;
};

// All its terms read the state before the move.
struct Move {
  std::string label;
  Term guard;  // Includes that the move's values are defined.
  Term cost;
  std::vector<Assignment> assignments;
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

}  // namespace btlang
