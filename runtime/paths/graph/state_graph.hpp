#pragma once

#include <ranges>

#include "runtime/paths/core/path_run.hpp"

namespace btlang::paths {

using EdgeId = std::uint32_t;

// States and the moves between them, written out. State 0 is the start, and no edge leaves a target.
struct StateGraph {
  struct Edge {
    StateId to;
    std::uint32_t move;
  };

  explicit StateGraph(MemoryBudget& budget)
      : first_edge(budget), edges(budget), costs(budget), is_target(budget) {}

  [[nodiscard]] StateId size() const { return static_cast<StateId>(is_target.size()); }
  [[nodiscard]] auto edges_from(StateId state) const {
    return std::views::iota(first_edge[state], first_edge[state + 1]);
  }
  // What an edge adds to the length of a path, where the longest is sought.
  [[nodiscard]] Int length(EdgeId edge) const { return costs.empty() ? step_length : costs[edge]; }

  BigArray<EdgeId> first_edge;
  BigArray<Edge> edges;
  BigArray<Int> costs;
  BigArray<bool> is_target;
  Int step_length = 0;
};

// All that can be reached, unless that is more than `most_states`.
std::optional<StateGraph> explore_graph(PathRun& run, std::size_t most_states);

// The moves between the states of a table.
StateGraph connect_states(PathRun& run, StateTable& table);

// Only the moves on cheapest paths that cost at most `limit`, given each state's least cost.
StateGraph connect_cheapest(PathRun& run, StateTable& table, std::span<const Int> costs, Int limit);

}  // namespace btlang::paths
