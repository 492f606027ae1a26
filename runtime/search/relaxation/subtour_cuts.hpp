#pragma once

#include <vector>

#include "runtime/search/relaxation/linear_programme.hpp"
#include "runtime/search/relaxation/simplex.hpp"

namespace btlang {

// Rows, broken by the simplex's values, that say that a set of nodes holds fewer arcs than nodes.
std::vector<LinearProgramme::Row> subtour_cuts(const LinearProgramme::Tour& tour, const Simplex& simplex,
                                               Work& work);

}  // namespace btlang
