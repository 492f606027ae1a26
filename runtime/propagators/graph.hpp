#pragma once

#include <span>
#include <vector>

#include "runtime/compile/constraints.hpp"

namespace btlang {

// One end's view of an undirected edge.
struct Arc {
  std::uint32_t to;
  std::uint32_t edge;
};

inline std::vector<std::vector<Arc>> arcs_by_node(std::span<const Edge> edges, std::size_t nodes = 0) {
  std::vector<std::vector<Arc>> arcs(nodes);
  for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
    const auto [from, to] = edges[edge];
    arcs.resize(std::max<std::size_t>(arcs.size(), std::max(from, to) + 1));
    arcs[from].push_back({to, edge});
    arcs[to].push_back({from, edge});
  }
  return arcs;
}

}  // namespace btlang
