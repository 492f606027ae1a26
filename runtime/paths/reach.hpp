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

// Dijkstra's algorithm, which finds a cheapest path, and leaves in `costs` that of each state. With
// `all_ties`, every state that costs no more than the target is reached, and has its least cost.
Reach cheapest_first(PathRun& run, SearchTree& tree, BigArray<Int>& costs, bool all_ties);

// How to choose among states that look equally near the target.
enum class Guess : std::uint8_t {
  // The one with fewest open moves. That suits tours, where a square with few ways left is soon cut off.
  Narrow,
  // The one with most. Every other batch comes from each distance in turn, to outlive early mistakes.
  Broad,
};

// Greedy best-first search, which takes the states that look nearest the target. It may go on past the first
// target.
Reach nearest_first(PathRun& run, SearchTree& tree, Guess guess, std::size_t most_states, bool goes_on);

}  // namespace btlang::paths
