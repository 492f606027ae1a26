#pragma once

#include <memory>

#include "runtime/search/tree/walk.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// About the work that it takes to make and start a batch walk, if the Problem may have one.
std::optional<Work> work_to_plan_batches(const Problem& problem);

// A walk that only checks the Model's constraints, in a fixed order, for hundreds of nodes at once. Its tree
// is larger than a store's, but a node takes a nanosecond or two. Null if the Model does not suit it.
std::unique_ptr<Walk> make_batch_walk(const Problem& problem, InstructionSet set);

}  // namespace btlang
