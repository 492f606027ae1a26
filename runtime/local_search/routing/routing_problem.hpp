#pragma once

#include <deque>

#include "runtime/local_search/model/tabulation.hpp"

namespace btlang::local {

// A stop of a tour, from 0.
using Stop = std::uint32_t;

// What following one arc does to a Dimension.
struct Transit {
  static constexpr Int kUnlimited = Int{1} << 56U;

  Int gain = -kUnlimited;  // The head's value is the greater of the tail's plus this, and the floor.
  Int floor = -kUnlimited;
  Interval tail{-kUnlimited, kUnlimited};  // The values that the tail may have.
};

// A quantity that is carried along the tour, such as a load or a clock, with a variable at most stops.
struct Dimension {
  Int sign = 1;                       // A variable is this times the value.
  std::vector<VariableId> variables;  // Of each stop, or kNone.
  std::vector<Interval> windows;
  std::vector<const Domain*> gapped;  // Empty, or for each stop the values that it may wait for.
  std::vector<Transit> transits;      // A row for each tail.
};

// A variable that names a stop.
struct Slot {
  static constexpr Int kImpossible = INT64_MIN;

  VariableId variable = kNone;     // kNone where the stop is a constant.
  std::span<const Int> value_for;  // Each stop.
};

// A model seen as one closed tour from an anchor. Several routes are one tour that passes a depot for each.
struct RoutingProblem {
  RoutingProblem() = default;
  // Slots point into `slot_values`, so it is never copied.
  RoutingProblem(RoutingProblem&&) noexcept = default;
  RoutingProblem& operator=(RoutingProblem&&) noexcept = default;

  [[nodiscard]] Int cost(Stop tail, Stop head) const { return costs[(std::size_t{tail} * size) + head]; }

  [[nodiscard]] bool is_forbidden(Stop tail, Stop head) const { return cost(tail, head) >= kForbidden; }
  // Splits a total or a difference of costs into its forbidden arcs and its true cost.
  static std::pair<Int, Int> split(Int cost) {
    const Int forbidden = (cost + (kForbidden / 2)) >> kForbiddenBit;
    return {forbidden, cost - (forbidden * kForbidden)};
  }

  // A forbidden arc has this added to its cost, so that one sum also counts those.
  static constexpr int kForbiddenBit = 48;
  static constexpr Int kForbidden = Int{1} << kForbiddenBit;

  Stop size = 0;
  Stop anchor = 0;
  bool may_skip = false;   // A stop that is left out follows the arc to itself.
  std::vector<Int> costs;  // A row for each tail.
  std::vector<Dimension> dimensions;
  std::vector<bool> is_depot;  // Whether all dimensions start afresh there.

  // How the model states the tour: what follows each stop, what precedes it, or what is at each position.
  std::vector<Slot> successors;
  std::vector<Slot> predecessors;
  std::vector<Slot> positions;
  std::deque<std::vector<Int>> slot_values;

  // The rest of the model.
  std::vector<Term> constraints;
  LinearForm objective;
};

// A circuit, a permutation of successors along which something is carried, or an order whose neighbours
// have a cost.
std::optional<RoutingProblem> find_routing_problem(Tabulator& tabulator);

}  // namespace btlang::local
