#pragma once

#include "runtime/search/subsolver.hpp"

namespace btlang {

// Lex-leader symmetry breaking (Crawford, Ginsberg, Luks and Roy, 1996), for a search without clues that
// wants one solution or one optimum. An episode looks for a symmetry, and states that a solution comes no
// later than its image, in one order of the variables. That only holds under a guard, as it makes solutions
// harder to find.
SubsolverFactory lex_leader();

}  // namespace btlang
