// Terms, and the one table of their operations.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string_view>

namespace btlang {

// A term's number in its Terms. Operands always have lower numbers than the terms that use them.
struct Term {
  std::uint32_t id = 0;
  auto operator<=>(const Term&) const = default;
};

struct TableId {
  std::uint32_t id = 0;
};

// Every term is an integer, and a condition is a term that is 0 or 1. Every term has a value everywhere:
// a reader whose language has undefined values states where they are as conditions of its own.
// Each line gives the operands, then the numbers after a semicolon. Keys and nodes count from 0.
//
// A switch over Op has no `default`, so that the compiler names each one that a new operation needs. New ones
// go last, as the fingerprint of a shard holds their numbers.
enum class Op : std::uint8_t {
  Constant,   // ; value
  Variable,   // ; index in the Model
  Sum,        // terms ; a coefficient for each, offset
  AtMost,     // As Sum: whether that sum, taken in 128 bits, is at most 0.
  IsZero,     // As Sum: whether that sum, taken in 128 bits, is 0.
  Member,     // term ; min and max of each interval
  Not,        // condition
  And,        // conditions
  Or,         // conditions
  Xor,        // conditions: whether an odd number of them hold.
  Product,    // a, b
  Quotient,   // a, b: rounds down. A divisor of 0 counts as 1.
  Remainder,  // a, b: has the divisor's sign. A divisor of 0 counts as 1.
  Power,      // base, exponent: a negative exponent counts as 0.
  Abs,        // term
  Min,        // terms
  Max,        // terms
  Choice,     // condition, then, otherwise
  Element,    // index, items: an index out of range counts as the nearest one in range.
  Lookup,     // index ; table: as Element, over constants.
  Table,      // terms ; table of rows, one after the other, in rising order

  // Global constraints. They propagate where they must hold outright. Elsewhere they are only checked once
  // their operands are fixed, so a reader should put their definition there.
  AllDifferent,  // terms ; values that may repeat
  Inverse,       // f, then g, equally long
  Circuit,       // next: one cycle through all nodes, of which there may be one or none.
  Subcircuit,    // next: one cycle through the nodes that do not point to themselves, if any.
  Regular,       // terms ; table of rising (state, value, next state) rows, start, accepting states
  NoOverlap,     // starts, then lengths. A length of 0 occupies nothing; a negative one fails.
  Cumulative,    // starts, lengths, demands, capacity. Anything negative but a start fails.
  Connected,     // a condition for each node ; the two ends of each edge. At most one piece.
  SingleLoop,    // a condition for each edge ; the two ends of each edge. Exactly one cycle.
};

// For `case BTLANG_GLOBAL_OPS:`, in a switch that treats all global constraints alike.
// clang-format off
#define BTLANG_GLOBAL_OPS \
  Op::AllDifferent: case Op::Inverse: case Op::Circuit: case Op::Subcircuit: case Op::Regular: \
  case Op::NoOverlap: case Op::Cumulative: case Op::Connected: case Op::SingleLoop
// The same for all the operations that make a condition, and for arithmetic.
#define BTLANG_CONDITION_OPS \
  Op::AtMost: case Op::IsZero: case Op::Member: case Op::Not: case Op::And: case Op::Or: case Op::Xor: \
  case Op::Table: case BTLANG_GLOBAL_OPS
#define BTLANG_ARITHMETIC_OPS \
  Op::Sum: case Op::Product: case Op::Quotient: case Op::Remainder: case Op::Power: case Op::Abs: \
  case Op::Min: case Op::Max
// clang-format on

// What code can know about an operation without knowing its meaning.
struct Operation {
  enum class Family : std::uint8_t {
    Leaf,
    Arithmetic,  // term_bounds.hpp bounds each of them but Sum.
    Selection,   // Its first operand picks its value.
    Comparison,
    Connective,
    Table,
    Global,
  };
  enum class Numbers : std::uint8_t {
    None,
    Values,
    Weights,    // A coefficient for each operand, then an offset.
    Table,      // The number of a ConstantTable.
    Automaton,  // The same, then the start and the accepting states.
    Edges,
  };

  std::string_view name;  // For a global constraint, "_" and this name its definition in stdlib/.
  Family family = Family::Leaf;
  Numbers numbers = Numbers::None;
  bool commutative = false;
  bool reads_conditions = false;  // Whether all its operands are conditions.
  // A global constraint's operands are this many equally long lists, and then this many single terms.
  std::uint8_t lists = 1;
  std::uint8_t singles = 0;

  // One of those lists, from the operands or from anything that stands in their order.
  template <class Item>
  [[nodiscard]] constexpr std::span<const Item> list(std::span<const Item> operands,
                                                     std::size_t index) const {
    const std::size_t length = (operands.size() - singles) / lists;
    return operands.subspan(index * length, length);
  }
};

// The table itself. It is a switch so that the compiler finds a missing row; `operation` reads it faster.
constexpr Operation table_row(Op op) {
  using Family = Operation::Family;
  using Numbers = Operation::Numbers;
  constexpr Family kGlobal = Family::Global;
  switch (op) {
    case Op::Constant: return {"constant", Family::Leaf, Numbers::Values};
    case Op::Variable: return {"variable", Family::Leaf, Numbers::Values};
    case Op::Sum: return {"sum", Family::Arithmetic, Numbers::Weights};
    case Op::AtMost: return {"at_most", Family::Comparison, Numbers::Weights};
    case Op::IsZero: return {"is_zero", Family::Comparison, Numbers::Weights};
    case Op::Member: return {"member", Family::Comparison, Numbers::Values};
    case Op::Not: return {.name = "not", .family = Family::Connective, .reads_conditions = true};
    case Op::And:
      return {.name = "and", .family = Family::Connective, .commutative = true, .reads_conditions = true};
    case Op::Or:
      return {.name = "or", .family = Family::Connective, .commutative = true, .reads_conditions = true};
    case Op::Xor:
      return {.name = "xor", .family = Family::Connective, .commutative = true, .reads_conditions = true};
    case Op::Product: return {.name = "product", .family = Family::Arithmetic, .commutative = true};
    case Op::Quotient: return {"quotient", Family::Arithmetic};
    case Op::Remainder: return {"remainder", Family::Arithmetic};
    case Op::Power: return {"power", Family::Arithmetic};
    case Op::Abs: return {"abs", Family::Arithmetic};
    case Op::Min: return {.name = "min", .family = Family::Arithmetic, .commutative = true};
    case Op::Max: return {.name = "max", .family = Family::Arithmetic, .commutative = true};
    case Op::Choice: return {"choice", Family::Selection};
    case Op::Element: return {"element", Family::Selection};
    case Op::Lookup: return {"lookup", Family::Selection, Numbers::Table};
    case Op::Table: return {"table", Family::Table, Numbers::Table};
    case Op::AllDifferent:
      return {.name = "alldifferent", .family = kGlobal, .numbers = Numbers::Values, .commutative = true};
    case Op::Inverse: return {.name = "inverse", .family = kGlobal, .lists = 2};
    case Op::Circuit: return {"circuit", kGlobal};
    case Op::Subcircuit: return {"subcircuit", kGlobal};
    case Op::Regular: return {"regular", kGlobal, Numbers::Automaton};
    case Op::NoOverlap: return {.name = "no_overlap", .family = kGlobal, .lists = 2};
    case Op::Cumulative: return {.name = "cumulative", .family = kGlobal, .lists = 3, .singles = 1};
    case Op::Connected:
      return {.name = "connected", .family = kGlobal, .numbers = Numbers::Edges, .reads_conditions = true};
    case Op::SingleLoop:
      return {.name = "single_loop", .family = kGlobal, .numbers = Numbers::Edges, .reads_conditions = true};
  }
  return {};
}

inline constexpr std::size_t kOpCount = [] {
  std::size_t count = 0;
  while (!table_row(static_cast<Op>(count)).name.empty()) ++count;
  return count;
}();

inline constexpr auto kOperations = [] {
  std::array<Operation, kOpCount> rows;
  for (std::size_t op = 0; op < kOpCount; ++op) rows[op] = table_row(static_cast<Op>(op));
  return rows;
}();

constexpr const Operation& operation(Op op) { return kOperations[static_cast<std::size_t>(op)]; }

constexpr bool is_sum(Op op) { return operation(op).numbers == Operation::Numbers::Weights; }
constexpr bool is_comparison(Op op) { return operation(op).family == Operation::Family::Comparison; }
constexpr bool is_connective(Op op) { return operation(op).family == Operation::Family::Connective; }
constexpr bool is_global(Op op) { return operation(op).family == Operation::Family::Global; }
// Whether its first number names a ConstantTable.
constexpr bool has_table(Op op) {
  return operation(op).numbers == Operation::Numbers::Table ||
         operation(op).numbers == Operation::Numbers::Automaton;
}

}  // namespace btlang
