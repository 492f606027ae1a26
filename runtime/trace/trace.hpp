// Searches that go one step at a time, in the Model's own variables, moves and constraints.
#pragma once

#include <functional>

#include "runtime/runtime.hpp"

namespace btlang {

enum class Stepping : std::uint8_t {
  // The textbook's: variables or moves in order, values ascending, constraints only checked.
  Plain,
  // Each constraint also removes values, and the variable with fewest goes next. In a state space, no state
  // is explored twice where the goal allows that, and the least measure is sought cheapest first.
  Informed,
};

// Why a step fails.
struct Rejection {
  enum class Kind : std::uint8_t {
    Constraint,
    NoBetter,       // It cannot beat the best so far or, once that is proved, equal it.
    OutsideDomain,  // A move leaves one, or the start or a clue is outside one.
    OnPath,         // The state is on the path already.
    SeenBefore,     // The state has been reached another way.
  };

  Kind kind = Kind::Constraint;
  std::uint32_t constraint = 0;              // In the Model, for Kind::Constraint.
  std::span<const std::uint32_t> variables;  // Those at fault, where that is known.
};

// A variable that a constraint has left with one value.
struct Deduction {
  std::uint32_t variable = 0;
  Int value = 0;
  std::optional<std::uint32_t> constraint;  // Nothing for the bound on the objective.
};

// The spans last for the call that passes it.
struct Step {
  enum class Kind : std::uint8_t {
    Start,      // The clues, or the start state. It comes again when optimal solutions are listed.
    Choice,     // `subject` is a variable, which takes `value`.
    Move,       // `subject` is a move. Those whose guard fails are left out.
    Backtrack,  // Nothing is left to try at this depth: for the variable `subject`, or from a state.
    Solution,   // The step before completed one.
  };

  Kind kind = Kind::Start;
  std::uint32_t depth = 0;  // 0 for the start, and 1 for the first choice or move.
  // Starts, choices and moves are numbered from 0 as they come. This is the one that the step follows from.
  std::uint64_t parent = 0;
  std::uint32_t subject = 0;
  Int value = 0;
  std::span<const Int> state;  // In a state space: after a start or a move, unless it is outside a domain.
  std::span<const Int> objectives;  // Of a solution, when optimising.
  std::span<const Deduction> deductions;
  std::optional<Rejection> rejection;  // After the deductions.
};

// Says whether the search should go on.
using StepObserver = std::function<bool(const Step&)>;

// Answers as Solver::solve does, on one thread, and far more slowly. The observer may be empty.
Answer solve_stepwise(const Model& model, const Request& request, std::span<const Clue> clues,
                      Stepping stepping, Listener& listener, const StepObserver& observer);

}  // namespace btlang
