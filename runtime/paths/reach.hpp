// Searches that grow a SearchTree until it reaches the target. Each expands a state at most once.
#pragma once

#include "runtime/paths/search_tree.hpp"

namespace btlang::paths {

struct Reach {
  std::optional<StateId> target;
  bool gave_up = false;  // At its limit on states.
};

// Finds a path of fewest steps.
Reach breadth_first(PathRun& run, SearchTree& tree, std::size_t most_states);

// Finds a cheapest path, and leaves in `costs` that of each state. With `all_ties`, every state that costs
// no more than the target is reached, and has its least cost.
Reach cheapest_first(PathRun& run, SearchTree& tree, BigArray<Int>& costs, bool all_ties);

// How to choose between states that look equally near the target. Tours need the first, since a square with
// few ways left is soon cut off, and games of capture the second.
enum class Prefer : std::uint8_t { FewestMoves, MostMoves };

// Takes the state that looks nearest, and of those the newest. It may go on past the first target.
Reach nearest_first(PathRun& run, SearchTree& tree, Prefer prefer, std::size_t most_states, bool goes_on);

}  // namespace btlang::paths
