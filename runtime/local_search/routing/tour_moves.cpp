#include "runtime/local_search/routing/tour_moves.hpp"

#include <algorithm>

namespace btlang::local {
namespace {

constexpr std::uint32_t kLongestSegment = 30;
constexpr std::uint32_t kLongestUnevenReversal = 50;
constexpr double kCostOfWaiting = 0.2;

// The stops at two positions each go to a gap, which is named by the position after it. In one gap, the
// first goes first.
TourMove relocation(std::array<std::uint32_t, 2> taken, std::array<std::uint32_t, 2> gaps) {
  // The last number is which of the two arrives, or 2 where one leaves.
  std::array<std::pair<std::uint32_t, std::size_t>, 4> events{
      {{gaps[0], 0}, {gaps[1], 1}, {taken[0], 2}, {taken[1], 2}}};
  std::ranges::sort(events);
  TourMove move{events[0].first, events[0].first};
  for (const auto& [position, which] : events) {
    move.add({move.end, position});
    if (which < 2) move.add({taken[which], taken[which] + 1});
    move.end = which < 2 ? position : position + 1;
  }
  return move;
}

}  // namespace

TourMoves::TourMoves(const RoutingProblem& problem, const Tour& tour, std::vector<Stop> mates, Random& random)
    : problem_(&problem), tour_(&tour), random_(&random), mates_(std::move(mates)), is_tied_(problem.size) {
  double costs = 0;
  std::vector<double> gains(problem.dimensions.size(), 1);
  for (Stop tail = 0; tail < problem.size; ++tail) {
    poll_stop();
    std::size_t heads = 0;
    Int last_cost = 0;
    for (Stop head = 0; head < problem.size; ++head) {
      if (problem.is_forbidden(tail, head) || tail == head) continue;
      ++heads;
      costs += static_cast<double>(problem.cost(tail, head));
      has_costs_ = has_costs_ || (heads > 1 && problem.cost(tail, head) != last_cost);
      last_cost = problem.cost(tail, head);
      for (std::size_t index = 0; index < gains.size(); ++index)
        gains[index] += static_cast<double>(
            std::max<Int>(problem.dimensions[index].transits[(tail * problem.size) + head].gain, 0));
    }
    is_tied_[tail] = heads == 1;
    has_ties_ = has_ties_ || heads == 1;
    if (problem.is_depot[tail]) depots_.push_back(tail);
  }
  for (const double gain : gains) scales_.push_back(has_costs_ ? costs / gain : 1 / gain);
  find_neighbours();

  std::vector<Partner> partners{Partner::Near, Partner::Adjacent, Partner::Any};
  if (depots_.size() > 1) partners.push_back(Partner::Depot);
  for (const Partner partner : partners) {
    for (const Shape shape : {Shape::Reverse, Shape::Relocate, Shape::Exchange})
      kinds_.push_back({shape, partner});
    if (std::ranges::count(mates_, kNone) < problem.size) kinds_.push_back({Shape::RelocatePair, partner});
    if (depots_.size() > 1 && partner != Partner::Adjacent) kinds_.push_back({Shape::ExchangeTails, partner});
    if (problem.may_skip && partner != Partner::Adjacent)
      kinds_.insert(kinds_.end(), {{Shape::Add, partner}, {Shape::Replace, partner}});
  }
  kinds_.push_back({Shape::ShiftSegment, Partner::Near});
  if (depots_.size() > 1) kinds_.push_back({Shape::RelocateTwo, Partner::Near});
  if (problem.may_skip) kinds_.push_back({Shape::Drop, Partner::Any});
}

// The cost, and the least waiting or lateness that the arc brings, as in Vidal and others (2013).
double TourMoves::distance(Stop tail, Stop head) const {
  const Int cost = problem_->cost(tail, head);
  double total = has_costs_ || problem_->is_forbidden(tail, head) ? static_cast<double>(cost) : 0;
  for (std::size_t index = 0; const Dimension& dimension : problem_->dimensions) {
    const Int gain = dimension.transits[(std::size_t{tail} * problem_->size) + head].gain;
    const double scale = scales_[index++];
    if (gain == -Transit::kUnlimited) continue;
    const Int wait = std::max<Int>(dimension.windows[head].min - gain - dimension.windows[tail].max, 0);
    const Int late = std::max<Int>(dimension.windows[tail].min + gain - dimension.windows[head].max, 0);
    total += scale * ((kCostOfWaiting * static_cast<double>(wait)) +
                      static_cast<double>(late + (has_costs_ ? 0 : gain)));
  }
  return total;
}

void TourMoves::find_neighbours() {
  std::vector<std::pair<double, Stop>> others;
  for (const bool after : {false, true}) {
    for (Stop stop = 0; stop < problem_->size; ++stop) {
      poll_stop();
      others.clear();
      for (Stop other = 0; other < problem_->size; ++other) {
        const bool is_one_of_many = depots_.size() > 1 && (problem_->is_depot[other] || is_tied_[other]);
        if (other != stop && !is_one_of_many)
          others.emplace_back(after ? distance(stop, other) : distance(other, stop), other);
      }
      if (others.empty()) others.emplace_back(0, stop);
      const std::size_t count = std::min(kNeighbours, others.size());
      std::ranges::partial_sort(others, others.begin() + static_cast<std::ptrdiff_t>(count));
      for (std::size_t at = 0; at < kNeighbours; ++at)
        neighbours_[after ? 1 : 0].push_back(others[at % count].second);
    }
  }
}

std::vector<Stop> TourMoves::nearest_neighbour_tour() const {
  const auto may_be_left = [&](Stop stop) {
    return !problem_->is_forbidden(stop, stop) && problem_->may_skip;
  };
  std::vector<Stop> left;
  std::vector<Stop> last;
  for (Stop stop = 0; stop < problem_->size; ++stop) {
    const bool must_close = is_tied_[stop] && !problem_->is_forbidden(stop, problem_->anchor);
    if (stop != problem_->anchor && !may_be_left(stop)) (must_close ? last : left).push_back(stop);
  }
  std::vector<Stop> stops{problem_->anchor};
  while (!left.empty()) {
    // Closing each route at once keeps each vehicle's start with its own end.
    const auto closing = std::ranges::find_if(
        left, [&](Stop head) { return is_tied_[head] && !problem_->is_forbidden(stops.back(), head); });
    const bool closes = closing != left.end() && problem_->is_depot[stops.back()] && depots_.size() > 1;
    const auto nearest =
        closes ? closing
               : std::ranges::min_element(left, {}, [&](Stop head) { return distance(stops.back(), head); });
    stops.push_back(std::exchange(*nearest, left.back()));
    left.pop_back();
  }
  stops.insert(stops.end(), last.begin(), last.end());
  return stops;
}

// The nearer ones are drawn more often.
inline Stop TourMoves::neighbour(Stop stop, bool after) {
  const std::uint64_t bits = random_->next();
  const std::size_t rank = std::min(bits % kNeighbours, (bits >> 32U) % kNeighbours);
  return neighbours_[after ? 1 : 0][(stop * kNeighbours) + rank];
}

inline Stop TourMoves::partner_of(Stop stop, bool after, Partner partner) {
  switch (partner) {
    case Partner::Near: return neighbour(stop, after);
    case Partner::Depot: return random_->among(depots_);
    case Partner::Adjacent: {
      const auto step = static_cast<std::uint32_t>(1 + random_->log_uniform(kLongestSegment));
      const std::uint32_t position =
          random_->one_in(2) ? tour_->position(stop) + step : tour_->position(stop) - step;
      return position < tour_->length() ? tour_->at(position) : stop;
    }
    case Partner::Any: break;
  }
  return random_->below(problem_->size);
}

inline std::uint32_t TourMoves::segment_length() {
  const std::uint64_t bits = random_->next();
  return bits % 8 == 0 ? random_->log_uniform(kLongestSegment) : 1 + std::countr_zero((bits >> 3U) | 4U);
}

// The position after the last stop of the route that is free to move.
std::uint32_t TourMoves::tail_end(Stop stop) const {
  std::uint32_t end = tour_->route_end(stop);
  while (end > tour_->position(stop) + 1 && is_tied_[tour_->at(end - 1)]) --end;
  return end;
}

// Where each vehicle's end is tied to the next one's start, their order must stay as it is.
inline bool TourMoves::moves_tie(Segment segment) const {
  if (!has_ties_ || depots_.size() == 1 || segment.first == segment.end) return false;
  const Stop first = tour_->at(segment.first);
  return problem_->is_depot[first] || is_tied_[first] || segment.end > tail_end(first);
}

inline bool TourMoves::exchange(Segment first, Segment second, TourMove& move) const {
  if (second.first < first.first || second.end < first.end) std::swap(first, second);
  // Positions that fell below 0 have wrapped round, and fail these tests too.
  if (first.first == 0 || first.first > first.end || first.end > second.first || second.first > second.end ||
      second.end > tour_->length())
    return false;
  if (moves_tie(first) || moves_tie(second)) return false;
  move = {first.first, second.end};
  move.add(second);
  move.add({first.end, second.first});
  move.add(first);
  return move.count > 1;
}

bool TourMoves::shift_segment(Stop stop, Stop partner, TourMove& move) {
  const auto gap_before = [&](Stop each) {
    return each == problem_->anchor ? tour_->length() : tour_->position(each);
  };
  std::array gaps{tour_->position(stop) + 1, gap_before(partner), 0U};
  gaps[2] = gap_before(neighbour(tour_->at(gaps[1] - 1), true));
  std::ranges::rotate(gaps, std::ranges::min_element(gaps));
  return exchange({gaps[0], gaps[1]}, {gaps[1], gaps[2]}, move) && gaps[1] < gaps[2];
}

bool TourMoves::relocate_two(Stop stop, std::uint32_t gap, TourMove& move) {
  const Stop host = tour_->at(gap - 1);
  const std::uint32_t start = tour_->route_start(host);
  const std::uint32_t size = tour_->route_end(host) - start - 1;
  if (size == 0 || start == tour_->route_start(stop) || problem_->is_depot[stop]) return false;
  std::array<std::uint32_t, 2> taken{tour_->position(stop),
                                     static_cast<std::uint32_t>(start + 1 + random_->below(size))};
  if (moves_tie({taken[0], taken[0] + 1}) || moves_tie({taken[1], taken[1] + 1})) return false;
  // The other stop goes to the cheapest gap of the first one's route.
  const Stop other = tour_->at(taken[1]);
  std::pair<Int, std::uint32_t> cheapest{kMaxMagnitude, 0};
  for (std::uint32_t at = tour_->route_start(stop) + 1; at <= tour_->route_end(stop); ++at) {
    const Stop before = tour_->at(at - 1);
    const Stop behind = tour_->at(at == taken[0] ? at + 1 : at);
    if (before != stop)
      cheapest = std::min(cheapest, {problem_->cost(before, other) + problem_->cost(other, behind) -
                                         problem_->cost(before, behind),
                                     at});
  }
  work_ += 3 * (tour_->route_end(stop) - tour_->route_start(stop));
  move = relocation(taken, {gap, cheapest.second});
  return true;
}

bool TourMoves::relocate_pair(Stop stop, std::uint32_t gap, TourMove& move) {
  const Stop mate = mates_[stop];
  if (mate == kNone || problem_->is_depot[stop] || problem_->is_depot[mate] ||
      tour_->position(mate) > tour_->length())
    return false;
  const Stop host = tour_->at(gap - 1);
  const bool leads = random_->one_in(2);
  const std::uint32_t room = leads ? std::max(tail_end(host), gap) - gap : gap - tour_->route_start(host) - 1;
  const auto step = static_cast<std::uint32_t>(random_->log_uniform(room + 1) - 1);
  move = leads ? relocation({tour_->position(stop), tour_->position(mate)}, {gap, gap + step})
               : relocation({tour_->position(mate), tour_->position(stop)}, {gap - step, gap});
  return true;
}

bool TourMoves::change_visits(Shape shape, Partner partner, TourMove& move) {
  const std::uint32_t length = tour_->length();
  if ((shape != Shape::Add && length == 1) || (shape != Shape::Drop && length == problem_->size))
    return false;
  std::uint32_t dropped = shape == Shape::Add ? kNone : 1 + random_->below(length - 1);
  if (shape == Shape::Drop) {
    move = {.first = dropped, .end = dropped + 1, .dropped = dropped};
    return true;
  }
  const std::uint32_t added = length + 1 + random_->below(problem_->size - length);
  const bool after = random_->one_in(2);
  const std::uint32_t host =
      partner == Partner::Near ? tour_->position(neighbour(tour_->at(added), after)) : random_->below(length);
  if (host > length) return false;
  const std::uint32_t gap = !after ? host + 1 : host == 0 ? length : host;
  if (shape == Shape::Replace && random_->one_in(2))
    dropped = std::clamp<std::uint32_t>(gap - random_->below(2), 1, length - 1);
  move = {.first = std::min(gap, dropped),
          .end = dropped == kNone ? gap : std::max(gap, dropped + 1),
          .dropped = dropped};
  if (dropped < gap) move.add({dropped + 1, gap});
  move.add({added, added + 1});
  if (dropped != kNone && dropped >= gap) move.add({gap, dropped});
  return true;
}

bool TourMoves::draw(Kind kind, TourMove& move) {
  if (kind.shape == Shape::Drop || kind.shape == Shape::Add || kind.shape == Shape::Replace)
    return change_visits(kind.shape, kind.partner, move);
  const std::uint32_t length = tour_->length();
  const std::uint64_t bits = random_->next();
  // The partner is to come just after the stop, or else just before it.
  const bool after = (bits & 1U) != 0 || kind.shape == Shape::ShiftSegment;
  const bool reverses = (bits & 2U) != 0;
  Stop stop = tour_->at(random_->below(length));
  Stop partner = partner_of(
      stop, after != (kind.shape == Shape::RelocateTwo || kind.shape == Shape::RelocatePair), kind.partner);
  if (kind.partner == Partner::Depot && kind.shape != Shape::RelocatePair && (bits & 12U) != 0)
    std::swap(stop, partner);
  const std::uint32_t own = stop == problem_->anchor && !after ? length : tour_->position(stop);
  const std::uint32_t other = tour_->position(partner);
  if (stop == partner || other > length || own > length) return false;
  const std::uint32_t gap = after ? own + 1 : own;
  const bool looks_ahead = after != reverses;
  switch (kind.shape) {
    case Shape::Reverse: {
      const std::uint32_t other_gap = after ? other + 1 : other == 0 ? length : other;
      move = {std::min(gap, other_gap), std::max(gap, other_gap)};
      move.add({move.first, move.end, true});
      return move.end > move.first + 1 && !moves_tie(move.segments[0]) &&
             (move.end - move.first <= kLongestUnevenReversal || (tour_->is_symmetric() && scales_.empty()));
    }
    case Shape::Relocate:
    case Shape::Exchange: {
      const std::uint32_t taken = segment_length();
      const std::uint32_t given = kind.shape == Shape::Relocate ? 0 : segment_length();
      return exchange(
          {after ? gap : gap - given, after ? gap + given : gap, given > 1 && (bits & 16U) != 0},
          {looks_ahead ? other : other + 1 - taken, looks_ahead ? other + taken : other + 1, reverses}, move);
    }
    case Shape::ExchangeTails: {
      const Stop host = tour_->at(gap - 1);
      if (tour_->route_start(host) == tour_->route_start(partner) || problem_->is_depot[partner])
        return false;
      return exchange({after ? gap : tour_->route_start(host) + 1, after ? tail_end(host) : gap, reverses},
                      {looks_ahead ? other : tour_->route_start(partner) + 1,
                       looks_ahead ? tail_end(partner) : other + 1, reverses},
                      move);
    }
    case Shape::ShiftSegment: return shift_segment(stop, partner, move);
    case Shape::RelocateTwo: return relocate_two(stop, after ? other + 1 : other == 0 ? length : other, move);
    case Shape::RelocatePair:
      return relocate_pair(stop, after ? other + 1 : other == 0 ? length : other, move);
    case Shape::Drop:
    case Shape::Add:
    case Shape::Replace: break;
  }
  return false;
}

}  // namespace btlang::local
