#pragma once

#include <array>

#include "runtime/local_search/model/tabulation.hpp"

namespace btlang::local {

inline constexpr std::size_t kMostResources = 8;
// An amount of each resource. They are whole numbers, small enough to be exact.
using Usage = std::array<float, kMostResources>;

// The least layered automaton that accepts what the short constraints of a row allow, with a layer for each
// variable. The long sums are resources, which a path uses up. Nodes are numbered from the end to the start.
struct RowGraph {
  // A cell is a value of one variable. Arcs that choose the same cell and use the same share a letter.
  struct Letter {
    std::uint32_t cell;
    Usage usage;
  };
  struct Arc {
    std::uint32_t to;
    std::uint32_t letter;
  };

  [[nodiscard]] std::uint32_t start() const { return static_cast<std::uint32_t>(first_arcs.size() - 2); }
  [[nodiscard]] std::span<const Arc> arcs_from(std::uint32_t node) const {
    return {arcs.data() + first_arcs[node], arcs.data() + first_arcs[node + 1]};
  }

  std::vector<VariableId> variables;
  std::vector<std::uint32_t> first_cells{0};  // For each variable, and then the number of cells.
  std::vector<Letter> letters;
  std::vector<Arc> arcs;
  std::vector<std::uint32_t> first_arcs{0, 0};
  std::vector<Usage> least_to_end{Usage{}};
  Usage limits{};
  Usage units{};  // The most that one addend uses, or 0 where there is no resource.
};

// The variables are in rising order. Takes the transitions that it tries from `budget`, and throws Unsuited
// when that runs out, when a constraint has no form that it knows, or when the row has no solution.
RowGraph make_row_graph(Tabulator& tabulator, std::vector<VariableId> variables,
                        std::span<const Term> constraints, std::int64_t& budget);

}  // namespace btlang::local
