#include "runtime/local_search/routing/tour.hpp"

#include <algorithm>

namespace btlang::local {
namespace {

constexpr Work kWorkPerStop = 5;

}  // namespace

Tour::Tour(const RoutingProblem& problem)
    : problem_(&problem),
      positions_(problem.size),
      cells_(problem.dimensions.size() * problem.size),
      totals_(problem.dimensions.size()),
      depots_(problem.size),
      route_lengths_(problem.size),
      route_excesses_(cells_.size()) {
  for (Stop tail = 0; tail < problem.size && is_symmetric_; ++tail) {
    for (Stop head = 0; head < tail; ++head)
      is_symmetric_ = is_symmetric_ && problem.cost(tail, head) == problem.cost(head, tail);
  }
}

inline Tour::Cell Tour::follow(const Dimension& dimension, Stop tail, Stop head, Int value) const {
  const Transit& transit = dimension.transits[(std::size_t{tail} * problem_->size) + head];
  const Interval window = dimension.windows[head];
  const Int reached = std::max(transit.floor, value + transit.gain);
  Int kept = std::min(std::max(reached, window.min), window.max);
  const Int excess =
      magnitude(reached - kept) + std::max({value - transit.tail.max, transit.tail.min - value, Int{0}});
  if (!dimension.gapped.empty() && dimension.gapped[head] != nullptr)
    kept = dimension.gapped[head]->at_least(kept);
  return {kept, excess};
}

void Tour::set_stops(std::span<const Stop> stops) {
  order_.assign(stops.begin(), stops.end());
  length_ = order_.size();
  std::ranges::fill(positions_, kNone);
  for (std::uint32_t at = 0; at < length_; ++at) positions_[order_[at]] = at;
  order_.push_back(problem_->anchor);
  for (Stop stop = 0; stop < problem_->size; ++stop) {
    if (positions_[stop] != kNone) continue;
    positions_[stop] = order_.size();
    order_.push_back(stop);
  }
  cost_ = 0;
  for (std::uint32_t at = 1; at < order_.size(); ++at) cost_ += cost_into(at);
  for (std::size_t index = 0; const Dimension& dimension : problem_->dimensions) {
    totals_[index] = 0;
    Int value = dimension.windows[problem_->anchor].min;
    for (std::uint32_t at = 1; at < order_.size(); ++at) {
      Cell next = follow(dimension, order_[at > length_ ? at : at - 1], order_[at], value);
      if (at > length_) next.excess = 0;
      cells_[cell(index, order_[at])] = next;
      value = next.value;
      totals_[index] += next.excess;
    }
    ++index;
  }
  label_routes(0, length_);
  work_ += kWorkPerStop * order_.size() * (1 + totals_.size());
}

bool Tour::is_feasible() const {
  return cost_ < RoutingProblem::kForbidden &&
         std::ranges::all_of(totals_, [](Int total) { return total == 0; });
}

// From the depot at `first` to the first one at or after `end`. Excess at a stop is that of the arc into it.
void Tour::label_routes(std::uint32_t first, std::uint32_t end) {
  std::uint32_t at = first;
  while (at < end) {
    const Stop depot = order_[at];
    const std::uint32_t start = at;
    do depots_[order_[at++]] = depot;
    while (!problem_->is_depot[order_[at]]);
    route_lengths_[depot] = at - start;
    for (std::size_t index = 0; index < totals_.size(); ++index) {
      Int excess = 0;
      for (std::uint32_t each = start + 1; each <= at && totals_[index] != 0; ++each)
        excess += cells_[cell(index, order_[each])].excess;
      route_excesses_[cell(index, depot)] = excess;
    }
  }
  work_ += (at - first) * (2 + totals_.size()) / 2;
}

// The most that a move can gain is the excess of the routes that it cuts.
double Tour::excess_near(const TourMove& move, std::span<const double> weights) const {
  if (std::ranges::all_of(totals_, [](Int total) { return total == 0; })) return 0;
  std::array<Stop, 10> seen{};
  std::size_t count = 0;
  double excess = 0;
  const auto add = [&](std::uint32_t position) {
    if (position > length_) return;
    const Stop depot = depots_[order_[position - 1]];
    if (std::find(seen.begin(), seen.begin() + count, depot) != seen.begin() + count) return;
    seen[count++] = depot;
    for (std::size_t index = 0; index < weights.size(); ++index)
      excess += weights[index] * static_cast<double>(route_excesses_[cell(index, depot)]);
  };
  add(move.first);
  add(move.end);
  for (const Segment& segment : move.parts()) add(segment.first);
  return excess;
}

std::optional<double> Tour::excess_change(const TourMove& move, std::span<const double> weights,
                                          double allowance) {
  readings_.clear();
  double left = allowance + excess_near(move, weights);
  work_ += 2 * kWorkPerStop * weights.size();
  if (left < 0) return std::nullopt;
  double change = 0;
  for (std::uint32_t index = 0; index < weights.size(); ++index) {
    const Dimension& dimension = problem_->dimensions[index];
    const Cell* const cells = &cells_[cell(index, 0)];
    const auto most = static_cast<Int>(std::min(left / weights[index], 0x1p60));
    Int added = 0;
    Int removed = 0;
    Stop tail = order_[move.first - 1];
    Int value = cells[tail].value;
    for (std::uint32_t part = 0; part <= move.count; ++part) {
      const auto [first, end, reversed] =
          part < move.count ? move.segments[part] : Segment{move.end, length_ + 1};
      for (std::uint32_t at = first; at < end; ++at) {
        const Stop head = order_[reversed ? end - 1 - (at - first) : at];
        const Cell next = follow(dimension, tail, head, value);
        work_ += kWorkPerStop;
        added += next.excess;
        removed += cells[head].excess;
        if (added > most) return std::nullopt;
        readings_.push_back({head, index, next.value, next.excess});
        const bool is_as_before = !reversed && next.value == cells[head].value;
        tail = is_as_before ? order_[end - 1] : head;
        value = is_as_before ? cells[tail].value : next.value;
        if (is_as_before) break;
      }
    }
    if (move.dropped != kNone) {
      const Stop stop = order_[move.dropped];
      removed += cells[stop].excess;
      readings_.push_back({stop, index, follow(dimension, stop, stop, 0).value, 0});
    }
    left -= weights[index] * static_cast<double>(added);
    change += weights[index] * static_cast<double>(added - removed);
  }
  return change;
}

void Tour::make(const TourMove& move, Int cost_change) {
  buffer_.clear();
  const bool keeps_stops =
      move.dropped == kNone &&
      std::ranges::all_of(move.parts(), [&](const Segment& segment) { return segment.first < length_; });
  if (!keeps_stops) buffer_.assign(order_.begin(), order_.begin() + move.first);
  for_each_stop(move, [&](Stop stop) { buffer_.push_back(stop); });
  if (!keeps_stops) {
    buffer_.insert(buffer_.end(), order_.begin() + move.end, order_.begin() + length_);
    return set_stops(buffer_);
  }
  for (std::uint32_t at = move.first; const Stop stop : buffer_) {
    order_[at] = stop;
    positions_[stop] = at++;
  }
  work_ += 10 + buffer_.size();
  cost_ += cost_change;
  if (totals_.empty()) return;
  for (const auto [stop, dimension, value, excess] : readings_) {
    totals_[dimension] += excess - cells_[cell(dimension, stop)].excess;
    cells_[cell(dimension, stop)] = {value, excess};
  }
  label_routes(route_start(order_[move.first - 1]), move.end);
}

}  // namespace btlang::local
