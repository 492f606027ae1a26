// The FlatZinc reader's front door: text to a Program, and a Program to a Model.
#pragma once

#include <vector>

#include "lang/flatzinc/program.hpp"
#include "runtime/model/stop_flag.hpp"

namespace btlang::flatzinc {

// Throws Error, or Stopped.
Program parse(const Source& source, const StopFlag* stop = nullptr);

// Gives unbounded variables the bounds that the constraints imply. No solution is lost.
void infer_bounds(Program& program);

struct TranslationOptions {
  // Whether the Model must have exactly one solution for each assignment to the visible variables.
  bool listing = false;
  // How far a variable may go on a side where it has no bound.
  Int reach = Int{1} << 30U;
  const StopFlag* stop = nullptr;
};

struct Translation {
  Model model;
  std::vector<Term> shown;  // The items of the Program's outputs, one after the other.
  // Whether an unbounded variable was cut to the reach. The Program may then have solutions that the
  // Model lacks.
  bool narrowed = false;
};

// Throws Error, or Stopped.
Translation translate(const Program& program, const TranslationOptions& options);

}  // namespace btlang::flatzinc
