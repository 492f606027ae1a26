#pragma once

#include "runtime/trace/step_run.hpp"

namespace btlang::trace {

// One search of a state space.
void search_moves(const Model& model, Stepping stepping, StepRun& run);

}  // namespace btlang::trace
