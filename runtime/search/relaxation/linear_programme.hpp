#pragma once

#include <optional>
#include <vector>

#include "runtime/store/trail/trail_store.hpp"

namespace btlang {

// Integer rows that every solution of a Problem meets, given what holds at the root of a store.
struct LinearProgramme {
  // An atom as 0 or 1, or else a variable.
  struct Column {
    std::optional<Lit> lit;
    Var var;
    Interval bounds;
  };

  struct Entry {
    std::uint32_t column;
    Int weight;
  };

  // The entries add up to at most the bound, or exactly.
  struct Row {
    std::vector<Entry> entries;
    Int bound = 0;
    bool equal = false;
  };

  struct Arc {
    std::uint32_t from;
    std::uint32_t to;
    std::optional<std::uint32_t> column;  // None if the arc is surely taken.
  };

  // On any path of arcs that add up, the needs of the stops come to at most the capacity.
  struct Load {
    std::vector<Int> needs;     // 0 for a stop that this leaves out.
    std::vector<bool> adds_up;  // For each stop, and each that may follow it.
    Int capacity;
  };

  // The arcs of a circuit. A node that it leaves out takes the arc to itself.
  struct Tour {
    std::size_t nodes;
    std::vector<Arc> arcs;
    std::vector<Load> loads;
  };

  std::vector<Column> columns;
  std::vector<Row> rows;
  std::vector<Tour> tours;
  Row objective;  // Its entries, less its bound, are at most the objective.
};

// Nothing if it would be too large, or its numbers would.
std::optional<LinearProgramme> relax(TrailStore& store, const Objective& objective);

}  // namespace btlang
