#pragma once

#include <vector>

#include "lang/var_array.hpp"

namespace btlang {

// The cells, row by row, of nested lists or maps that have the array's shape. Throws Error for another shape.
std::vector<Value> cells_of(const VarArray& array, const Value& nested);

}  // namespace btlang
