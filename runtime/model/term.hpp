#pragma once

#include <compare>
#include <cstdint>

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

constexpr bool is_sum(Op op) { return op >= Op::Sum && op <= Op::IsZero; }
constexpr bool is_global(Op op) { return op >= Op::AllDifferent; }

}  // namespace btlang
