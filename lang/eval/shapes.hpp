// The shapes and domains that declarations state.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lang/eval/alphabets.hpp"
#include "lang/var_array.hpp"

namespace btlang {

// From a length, a range, a list of keys or a map.
Axis axis_of(const Value& value);

// The cells, row by row, of nested lists or maps that have the array's shape. Throws Error for another shape.
std::vector<Value> cells_of(const VarArray& array, const Value& nested);
// The same, but a map may leave keys out, whose cells are none, and may be keyed by whole cells.
std::vector<Value> some_cells_of(const VarArray& array, const Value& nested);

// One coding for all these domains, each of them a list of constants or a string.
Coding coding_of_domains(std::span<const Value> domains, Alphabets& alphabets);
Domain codes_of_domain(const Value& domain, const Coding& coding);

}  // namespace btlang
