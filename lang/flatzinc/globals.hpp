// The global constraints that the MiniZinc library passes on. cli/flatzinc/mznlib declares their arguments.
#pragma once

#include "lang/flatzinc/call.hpp"

namespace btlang::flatzinc {

Term all_different(Call& call);
Term all_different_except(Call& call);
Term circuit(Call& call);
Term subcircuit(Call& call);
Term inverse(Call& call);
Term table(Call& call);
Term regular(Call& call);
Term disjunctive(Call& call);
Term cumulative(Call& call);
Term connected(Call& call);

}  // namespace btlang::flatzinc
