#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lang/value/value.hpp"
#include "runtime/model/domain.hpp"

namespace btlang {

struct Axis {
  Value keys;           // A list.
  bool is_map = false;  // Otherwise the keys count up from 0, and the axis makes a list.
};

// The variables of one name that `var`, `state` or `aux` declares. A single variable has no axes.
struct VarArray {
  std::string name;
  std::vector<Axis> axes;
  std::uint32_t first = 0;  // Its cells are the Model's variables from here on, row by row.
  std::uint32_t size = 0;
  Coding coding;
  Domain domain;  // The codes that any cell may take. The Model has each cell's own.

  [[nodiscard]] std::vector<std::size_t> shape() const;
  // The key on each axis of a cell, which counts from 0.
  [[nodiscard]] std::vector<Value> keys_of(std::size_t cell) const;
  // The keys of an axis as JSON has them, all strings. Throws Error if two are then the same.
  [[nodiscard]] Value json_keys(std::size_t axis) const;
  // Such as `shift["ann", 3]`.
  [[nodiscard]] std::string cell_name(std::size_t cell) const;
  void append_cell_name(std::string& text, std::size_t cell) const;
  // Nested lists and maps of the array's shape.
  [[nodiscard]] Value nest(const std::function<Value(std::size_t cell)>& value_of) const;
  // The array in a solution, which has a code for each of the Model's variables.
  [[nodiscard]] Value decode(std::span<const Int> solution) const;
};

}  // namespace btlang
