#pragma once

#include "runtime/paths/core/path_run.hpp"

namespace btlang::paths {

// Counting level by level, breadth first, needs no edges, and counts for only two levels at a time.
struct LevelCount {
  enum class End : std::uint8_t {
    Counted,
    LeadsBack,  // Some move does not lead to the next level, so there may be cycles.
    TreeLike,   // So few paths meet that remembering states does not pay.
  };

  End end = End::Counted;
  mpz_class count;
  Int steps = 0;
};

// Counts the paths of fewest steps.
LevelCount count_shortest_paths(PathRun& run);
// Counts all paths, or ends early. A space of up to `always_kept` states is never called tree-like.
LevelCount count_level_paths(PathRun& run, std::size_t always_kept);

// Whether, after this many states, no move has led back and so few paths have met that a walk of every path
// may end.
bool looks_like_a_tree(PathRun& run, std::size_t states);

}  // namespace btlang::paths
