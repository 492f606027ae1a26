#pragma once

#include "runtime/paths/graph/state_graph.hpp"

namespace btlang::paths {

// Whether a path of this length so far should go on to a state. `on_path` has a flag for each state.
using PathFilter = std::function<bool(StateId state, Int length, std::span<const bool> on_path)>;

// Visits the paths of the shard depth first, in the order of the moves. Without a filter, the time between
// two paths is at most proportional to the size of the graph.
void walk_graph(PathRun& run, const StateGraph& graph, Shard shard, const PathVisitor& visit,
                const PathFilter& filter = {});

}  // namespace btlang::paths
