#pragma once

#include "runtime/local_search/model/tabulation.hpp"

namespace btlang::local {

// What one variable adds to a sum, for each value from its least to its greatest.
struct Share {
  VariableId variable;
  std::vector<Int> amounts;
  auto operator<=>(const Share&) const = default;
};

// A term, written as a table over the total of some shares. They come in the order of their variables, the
// least amount of each is 0, and equal sums have equal shares however they were scaled.
struct SumFunction {
  std::vector<Share> shares;
  std::vector<Int> outcomes;  // For each total from 0. A greater total has the last outcome.
};

// Both throw Unsuited where the term has no such form.
SumFunction function_of_sum(Tabulator& tabulator, Term term);
// It also takes clauses and any term on one or two variables. It may leave out outcomes that equal the last.
SumFunction function_of_few(Tabulator& tabulator, Term term);

}  // namespace btlang::local
