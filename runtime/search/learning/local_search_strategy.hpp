#pragma once

#include "runtime/search/subsolver.hpp"

namespace btlang {

// Lets a local search look for a solution, and has the learning engine complete any that it finds.
SubsolverFactory local_search();

}  // namespace btlang
