#pragma once

#include "runtime/search/relaxation/linear_programme.hpp"

namespace btlang {

// The bounded quantities that grow from each stop of a circuit to the next, such as what a van has delivered.
// The store must be at its root, and is left there.
std::vector<LinearProgramme::Load> loads_along(const Circuit& circuit, TrailStore& store);

}  // namespace btlang
