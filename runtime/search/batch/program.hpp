// A search in a fixed order, as a program of the vector machine for each level of its tree.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/search/batch/orders.hpp"
#include "runtime/vector_machine/instruction.hpp"

namespace btlang::batch {

using Lane = std::uint32_t;
inline constexpr Int kLaneBits = 32;

// A number for each node. While compiling, each is written once; `assign_columns` then makes it a place in
// memory. Column 0 holds 0.
using Column = std::uint32_t;

// A column plus a constant.
struct Value {
  Column column = 0;
  Int offset = 0;
};

// Gives one variable each of its values in turn, and works out and checks all that then becomes known.
struct Level {
  // Some values, as bits from `base`.
  struct Window {
    Int base;
    Lane values;
  };

  // A set of marks which, shifted down, are values of the only window that need no trying.
  struct Exclusion {
    Column marks;
    int shift;
  };

  Column chosen = 0;
  std::vector<Window> windows;
  std::vector<Exclusion> exclusions;
  std::vector<Instruction> instructions;

  // The level's nodes are a column of untried values, and after it those that the level above carries down.
  Column untried = 0;
  std::vector<Column> carried;
};

struct Program {
  const Rules* rules = nullptr;
  std::vector<Level> levels;  // The last has no windows: its nodes are solutions.
  // Each variable, and then each objective as a Problem minimises it. Empty if solutions are only counted.
  std::vector<Value> solution;
  Column column_count = 1;
};

// The domains are not empty. Nothing if a variable has too many values to try, a helper variable does not
// follow from the others, or a node has too much to keep.
std::optional<Program> compile_search(const Rules& rules, std::span<const Domain> domains, const Order& order,
                                      bool counting);

// Gives each level the columns that it needs from above, and shares the others between levels.
void assign_columns(Program& program);

}  // namespace btlang::batch
