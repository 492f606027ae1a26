#pragma once

#include "runtime/local_search/rows/row_graph.hpp"

namespace btlang::local {

// A model whose variables fall into rows that meet only in sums.
struct RowProblem {
  // A sum that the objective prices, or that constraints limit. Both lists go by its total.
  struct Link {
    std::vector<Int> costs;
    std::vector<Int> breaches;  // The distance to a total that is allowed.
  };
  struct Entry {
    std::uint32_t link;
    Int amount;
  };
  struct Cell {
    Int cost = 0;
    std::vector<Entry> entries;
  };
  struct Row {
    RowGraph graph;
    std::vector<Cell> cells;
  };

  std::vector<Row> rows;
  std::vector<Link> links;
  Int offset = 0;
};

// Throws Unsuited where the model has another form, or its automata are too large.
RowProblem find_row_problem(Tabulator& tabulator);

}  // namespace btlang::local
