#pragma once

#include <memory>

#include "runtime/search/groups/segments.hpp"
#include "runtime/search/tree/walk.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// A walk that keeps the groups different in vector code. Null for an instruction set that cannot run it.
std::unique_ptr<Walk> make_group_walk(const Problem& problem, Segments segments, InstructionSet set);

}  // namespace btlang
