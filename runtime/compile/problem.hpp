#pragma once

#include <memory>
#include <vector>

#include "runtime/compile/constraints.hpp"
#include "runtime/model/model_structure.hpp"
#include "runtime/model/stop_flag.hpp"

namespace btlang {

// What a Model is compiled for.
enum class Form : std::uint8_t {
  // Few variables and strong propagators. Every variable that compiling adds is Defined.
  Plain,
  // A literal for each step of reasoning, and conditions in one direction where that is enough.
  Learning,
};

enum class Role : std::uint8_t {
  Decision,  // Tells solutions apart.
  Helper,    // Need only exist.
  Defined,   // Has at most one value once all the others are fixed.
};

struct ProblemVariable {
  Domain domain;
  Role role = Role::Defined;
  // It is `first_value` or one more, and constraints reach it only through `first_atom`, which says the
  // latter.
  bool only_literal = false;
  // If not 0, atoms `first_atom + k` say that it equals `first_value + k`, for each k below this.
  std::uint32_t value_count = 0;
  std::uint32_t first_atom = 0;
  Int first_value = 0;
};

// To be minimised. `value` is at least `sum + offset`, and in the Plain form equal to it.
struct Objective {
  View value;
  LinearSum sum;
  Wide offset = 0;
};

struct Phase {
  std::vector<View> items;
  SearchPhase::Pick pick;
  SearchPhase::Try first;
};

// A Model as variables and primitive constraints. The Model's variables come first, in their order.
// Clues are not part of it, so one Problem serves many sets of them.
struct Problem {
  const Model* model = nullptr;
  std::shared_ptr<const ModelStructure> structure;
  Form form = Form::Plain;
  bool impossible = false;  // If so, nothing else here may be used.

  std::vector<ProblemVariable> variables;
  std::vector<Atom> atoms;  // Atom 0, which always holds, is about no variable.
  ClauseList clauses;
  std::vector<Differs> differs;
  std::vector<Primitive> primitives;
  std::vector<Objective> objectives;  // Negated if the Model maximises.
  std::vector<Phase> phases;
  std::vector<Linear> implied_rows;  // They follow from the rest, and serve a linear relaxation.

  // `view == value`, for a view that is not negated and whose variable has value atoms.
  [[nodiscard]] Lit value_lit(View view, Int value) const {
    const ProblemVariable& variable = variables[view.var.index()];
    const Wide place = Wide{value} - view.offset - variable.first_value;
    if (place < 0 || place >= variable.value_count) return kFalseLit;
    return Lit::of_atom(variable.first_atom + static_cast<std::size_t>(place));
  }
};

class Presolved;

// The Problem refers to the presolved Model. Both throw Stopped.
Problem compile(const Presolved& presolved, Form form, const StopFlag* stop = nullptr);
// Without presolve, and with the default parameters.
Problem compile(const Model& model, Form form, const StopFlag* stop = nullptr);

}  // namespace btlang
