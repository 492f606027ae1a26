#pragma once

#include <memory>

#include "runtime/search/packed/walk.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// A walk in vector code for a Problem that only keeps small groups of variables different. Null for any
// other, and for an instruction set that cannot run it.
std::unique_ptr<Walk> make_group_walk(const Problem& problem, InstructionSet set);

}  // namespace btlang
