#pragma once

#include "runtime/search/relaxation/linear_programme.hpp"
#include "runtime/search/relaxation/simplex.hpp"

namespace btlang {

// Rows that the simplex's values break, each saying that some stops need more than fits on so few visits.
std::vector<LinearProgramme::Row> capacity_cuts(const LinearProgramme::Tour& tour, const Simplex& simplex,
                                                Work& work);

}  // namespace btlang
