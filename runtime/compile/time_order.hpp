#pragma once

#include "runtime/compile/problem.hpp"

namespace btlang {

// Gives a satisfaction problem with resources, and no search order of its own, the order that fills each
// timeline from its start. Separate timelines, such as the two axes of a packing, come one after the other.
void add_time_order(Problem& problem);

}  // namespace btlang
