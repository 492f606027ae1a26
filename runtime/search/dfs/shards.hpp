#pragma once

#include <vector>

#include "runtime/runtime.hpp"
#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// Cube and conquer: a shard's part of a split into many cubes over the decision variables, each solution in
// exactly one. The split depends on the Problem, the clues and the number of shards alone. Once the flag is
// raised, the result means nothing.
std::vector<Cube> cubes_of_shard(const Problem& problem, std::span<const Clue> clues, Shard shard,
                                 const StopFlag* stop);

}  // namespace btlang
