#pragma once

#include <array>

#include "runtime/local_search/random.hpp"
#include "runtime/local_search/routing/routing_problem.hpp"

namespace btlang::local {

// The stops at some positions of a Tour, from `first` up to but not including `end`.
struct Segment {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  bool reversed = false;
};

// Puts some segments in the place of the positions from `first` to `end`. One of those positions may be left
// out, and a segment may be one stop that was left out before.
struct TourMove {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::array<Segment, 7> segments;
  std::uint32_t count = 0;
  std::uint32_t dropped = kNone;

  void add(Segment segment) {
    segments[count] = segment;
    count += segment.first != segment.end ? 1 : 0;
  }
  [[nodiscard]] std::span<const Segment> parts() const { return std::span(segments).first(count); }
};

// The order of the stops, with its cost and the values of its dimensions. A value that would pass its window
// stays at the end of it and counts as excess, which is the "time warp" of Nagata, Bräysy and Dullaert
// (2010).
class Tour {
 public:
  struct Reading {
    Stop stop;
    std::uint32_t dimension;
    Int value;
    Int excess;
  };

  explicit Tour(const RoutingProblem& problem);

  // The visited stops, from the anchor.
  void set_stops(std::span<const Stop> stops);
  [[nodiscard]] std::span<const Stop> stops() const { return std::span(order_).first(length_); }
  // The anchor is at 0 and again at the length, and the stops that are left out come after that.
  [[nodiscard]] std::uint32_t length() const { return length_; }
  [[nodiscard]] Stop at(std::uint32_t position) const { return order_[position]; }
  [[nodiscard]] std::uint32_t position(Stop stop) const { return positions_[stop]; }
  // The positions of the depot that starts the stop's route, and of the one after it.
  [[nodiscard]] std::uint32_t route_start(Stop stop) const { return positions_[depots_[stop]]; }
  [[nodiscard]] std::uint32_t route_end(Stop stop) const {
    return route_start(stop) + route_lengths_[depots_[stop]];
  }

  [[nodiscard]] Int cost() const { return cost_; }
  [[nodiscard]] Int excess(std::size_t dimension) const { return totals_[dimension]; }
  [[nodiscard]] bool is_feasible() const;
  [[nodiscard]] Int value(std::size_t dimension, Stop stop) const {
    return cells_[cell(dimension, stop)].value;
  }

  [[nodiscard]] Int cost_change(const TourMove& move) const;
  // The weighted change in excess, or nothing once that is sure to pass the allowance. It walks each segment
  // only until a value is as it was, and keeps readings of those that differ.
  std::optional<double> excess_change(const TourMove& move, std::span<const double> weights,
                                      double allowance);
  [[nodiscard]] std::span<const Reading> readings() const { return readings_; }
  // Calls `visit(tail, head)` for each arc that the move makes.
  template <class Visit>
  void for_each_new_arc(const TourMove& move, const Visit& visit) const;
  // Calls `visit(stop)` for the stops of the move's segments, in their new order.
  template <class Visit>
  void for_each_stop(const TourMove& move, const Visit& visit) const;
  // The move must be the last one that was priced.
  void make(const TourMove& move, Int cost_change);

  [[nodiscard]] bool is_symmetric() const { return is_symmetric_; }
  [[nodiscard]] Work work() const { return work_; }

 private:
  struct Cell {
    Int value = 0;
    Int excess = 0;
  };

  [[nodiscard]] std::size_t cell(std::size_t dimension, Stop stop) const {
    return (dimension * problem_->size) + stop;
  }
  [[nodiscard]] Int cost_into(std::uint32_t position) const {
    return problem_->cost(order_[position > length_ ? position : position - 1], order_[position]);
  }
  [[nodiscard]] Cell follow(const Dimension& dimension, Stop tail, Stop head, Int value) const;
  [[nodiscard]] double excess_near(const TourMove& move, std::span<const double> weights) const;
  void label_routes(std::uint32_t first, std::uint32_t end);

  const RoutingProblem* problem_;
  bool is_symmetric_ = true;
  std::vector<Stop> order_;
  std::vector<std::uint32_t> positions_;
  std::uint32_t length_ = 0;
  Int cost_ = 0;
  std::vector<Cell> cells_;
  std::vector<Int> totals_;
  std::vector<Stop> depots_;
  std::vector<std::uint32_t> route_lengths_;  // These two are kept at each route's depot.
  std::vector<Int> route_excesses_;
  std::vector<Reading> readings_;
  std::vector<Stop> buffer_;
  Work work_ = 0;
};

template <class Visit>
void Tour::for_each_stop(const TourMove& move, const Visit& visit) const {
  for (const auto [first, end, reversed] : move.parts()) {
    for (std::uint32_t at = first; at < end; ++at) visit(order_[reversed ? end - 1 - (at - first) : at]);
  }
}

template <class Visit>
void Tour::for_each_new_arc(const TourMove& move, const Visit& visit) const {
  Stop tail = order_[move.first - 1];
  for (const auto [first, end, reversed] : move.parts()) {
    visit(tail, order_[reversed ? end - 1 : first]);
    for (std::uint32_t at = first + 1; reversed && at < end; ++at) visit(order_[at], order_[at - 1]);
    tail = order_[reversed ? first : end - 1];
  }
  visit(tail, order_[move.end]);
  if (move.dropped != kNone) visit(order_[move.dropped], order_[move.dropped]);
}

inline Int Tour::cost_change(const TourMove& move) const {
  Stop tail = order_[move.first - 1];
  Int change = 0;
  for (const auto [first, end, reversed] : move.parts()) {
    change += problem_->cost(tail, order_[reversed ? end - 1 : first]) - cost_into(first);
    tail = order_[reversed ? first : end - 1];
    if (is_symmetric_ || !reversed) continue;
    for (std::uint32_t at = first + 1; at < end; ++at)
      change += problem_->cost(order_[at], order_[at - 1]) - cost_into(at);
  }
  if (move.dropped != kNone)
    change += problem_->cost(order_[move.dropped], order_[move.dropped]) - cost_into(move.dropped);
  return change + problem_->cost(tail, order_[move.end]) - cost_into(move.end);
}

}  // namespace btlang::local
