#include "runtime/local_search/routing/route_search.hpp"

#include <algorithm>

#include "runtime/local_search/cooling.hpp"
#include "runtime/local_search/move_mix.hpp"
#include "runtime/local_search/remainder.hpp"
#include "runtime/local_search/routing/tour_moves.hpp"

namespace btlang::local {
namespace {

constexpr double kHotShare = 0.22;
constexpr double kColdShare = 0.002;
constexpr Work kWorkPerMove = 50;
constexpr std::uint64_t kMovesBetweenWeighings = 1024;
constexpr std::uint64_t kMovesBetweenAdaptations = 32 * kMovesBetweenWeighings;

std::vector<Remainder::Role> roles_of(const RoutingProblem& problem, std::size_t count) {
  std::vector<Remainder::Role> own(count);
  const auto add = [&](VariableId variable) {
    if (variable != kNone) own[variable] = Remainder::Role::Decided;
  };
  for (const auto* slots : {&problem.successors, &problem.predecessors, &problem.positions})
    std::ranges::for_each(*slots, add, &Slot::variable);
  for (const Dimension& dimension : problem.dimensions) std::ranges::for_each(dimension.variables, add);
  return own;
}

// The stops whose dimensions meet in a rule of their own.
std::vector<Stop> mates_of(const RoutingProblem& problem, const Network& network) {
  std::vector<Stop> stop_of(network.size(), kNone);
  for (const Dimension& dimension : problem.dimensions) {
    for (Stop stop = 0; stop < problem.size; ++stop) {
      if (dimension.variables[stop] != kNone) stop_of[dimension.variables[stop]] = stop;
    }
  }
  std::vector<Stop> mates(problem.size, kNone);
  for (const NodeId rule : network.rules()) {
    const auto operands = network.operands(rule);
    if (operands.size() != 2) continue;
    const Stop first = stop_of[operands[0].source];
    const Stop second = stop_of[operands[1].source];
    if (first == kNone || second == kNone || first == second) continue;
    mates[first] = second;
    mates[second] = first;
  }
  return mates;
}

class RouteSearch final : public LocalSearch {
 public:
  RouteSearch(Tabulator& tabulator, const RoutingProblem& problem, std::uint64_t seed)
      : problem_(&problem),
        random_(seed),
        tour_(problem),
        remainder_(tabulator, problem.constraints, problem.objective,
                   roles_of(problem, tabulator.model().domains.size())),
        moves_(problem, tour_, mates_of(problem, remainder_.network()), random_),
        mix_(moves_.kinds().size() + (remainder_.free_variables().empty() ? 0 : 1)),
        cooling_({std::max<std::size_t>(std::size_t{20} * problem.size, 200), kHotShare, kColdShare}),
        weights_(problem.dimensions.size()),
        work_(20 * std::size_t{problem.size} * problem.size) {
    go_to(moves_.nearest_neighbour_tour());
  }

  [[nodiscard]] Work work() const override {
    return work_ + tour_.work() + moves_.work() + remainder_.network().work();
  }

  void run(Work until) override {
    if (cooling_.is_sampling()) sample_moves();
    while (work() < until) {
      const std::size_t kind = mix_.draw(random_);
      const Work before = work();
      work_ += kWorkPerMove;
      const double change = kind < moves_.kinds().size() ? try_move(moves_.kinds()[kind]) : try_free_change();
      mix_.note(kind, work() - before, change);
      cooling_.note_accepted(change);
      if (++moves_made_ % kMovesBetweenWeighings == 0) weigh_dimensions();
      if (moves_made_ % kMovesBetweenAdaptations == 0) mix_.adapt();
      if (!remainder_.is_empty()) remainder_.tick(cooling_.is_ending());
      const Cooling::Event event = cooling_.tick();
      if (event != Cooling::Event::None) greatest_relief_ /= 2;
      if (event == Cooling::Event::Reheated) reheat();
    }
  }

  void adopt(std::span<const Int> values, Int /*objective*/) override {
    const auto named_by = [&](const Slot& slot) {
      return static_cast<Stop>(std::ranges::find_if(slot.value_for,
                                                    [&](Int value) {
                                                      return slot.variable == kNone
                                                                 ? value != Slot::kImpossible
                                                                 : value == values[slot.variable];
                                                    }) -
                               slot.value_for.begin());
    };
    const std::vector<Slot>& links =
        problem_->successors.empty() ? problem_->predecessors : problem_->successors;
    std::vector<Stop> stops{problem_->anchor};
    while (!links.empty() && named_by(links[stops.back()]) != problem_->anchor)
      stops.push_back(named_by(links[stops.back()]));
    if (problem_->successors.empty()) std::reverse(stops.begin() + 1, stops.end());
    for (const Slot& slot : problem_->positions) {
      if (slot.variable != kNone && named_by(slot) != problem_->anchor) stops.push_back(named_by(slot));
    }
    if (!problem_->positions.empty() && problem_->positions[0].variable != kNone) {
      const auto anchor_at = std::ranges::find_if(
          problem_->positions, [&](const Slot& slot) { return named_by(slot) == problem_->anchor; });
      std::rotate(stops.begin() + 1, stops.begin() + 1 + (anchor_at - problem_->positions.begin()),
                  stops.end());
    }
    work_ += std::size_t{problem_->size} * problem_->size / 2;
    if (!problem_->may_skip && stops.size() != problem_->size) return;
    // The annealing goes on from where it is, and only its best changes.
    const std::vector<Stop> present(tour_.stops().begin(), tour_.stops().end());
    std::vector<Int> free(values.begin(), values.end());
    for (const VariableId variable : remainder_.free_variables())
      free[variable] = remainder_.network().value(variable);
    save_if_best();
    remainder_.assign(values);
    go_to(stops);
    save_if_best();
    remainder_.assign(free);
    go_to(present);
  }

  void write_best(std::span<Int> values) override {
    save_if_best();
    Tour best = tour_;
    best.set_stops(best_stops_);
    for_each_variable(best, [&](VariableId variable, Int value) { values[variable] = value; });
    remainder_.write_saved(values);
  }

 private:
  template <class Set>
  static void fill(std::span<const Slot> slots, std::size_t index, Stop stop, const Set& set) {
    if (!slots.empty() && slots[index].variable != kNone && slots[index].value_for[stop] != Slot::kImpossible)
      set(slots[index].variable, slots[index].value_for[stop]);
  }
  template <class Set>
  void fill_arc(Stop tail, Stop head, const Set& set) const {
    fill(problem_->successors, tail, head, set);
    fill(problem_->predecessors, head, tail, set);
  }
  template <class Set>
  void fill_value(std::size_t index, Stop stop, Int value, const Set& set) const {
    const Dimension& dimension = problem_->dimensions[index];
    if (dimension.variables[stop] != kNone) set(dimension.variables[stop], dimension.sign * value);
  }

  template <class Set>
  void for_each_variable(const Tour& tour, const Set& set) const {
    for (Stop stop = 0; stop < problem_->size; ++stop) {
      const std::uint32_t position = tour.position(stop);
      fill_arc(stop, position < tour.length() ? tour.at(position + 1) : stop, set);
      fill(problem_->positions, position, stop, set);
      for (std::size_t index = 0; index < weights_.size(); ++index)
        fill_value(index, stop, tour.value(index, stop), set);
    }
  }

  void go_to(std::span<const Stop> stops) {
    tour_.set_stops(stops);
    for_each_variable(tour_,
                      [&](VariableId variable, Int value) { remainder_.network().assign(variable, value); });
    remainder_.settle();
    remainder_.commit();
    note_if_best();
  }

  void note_if_best() {
    const Int objective = tour_.cost() + remainder_.network().objective();
    if (!beats_best(objective) || !tour_.is_feasible() || !remainder_.holds()) return;
    best_objective_ = objective;
    stands_on_best_ = true;
    remainder_.save();
  }

  // The best tour is copied only when the search is about to leave it.
  void save_if_best() {
    if (!std::exchange(stands_on_best_, false)) return;
    best_stops_.assign(tour_.stops().begin(), tour_.stops().end());
    work_ += best_stops_.size() / 8;
  }

  double price_remainder(const TourMove& move) {
    const auto assign = [&](VariableId variable, Int value) { remainder_.network().assign(variable, value); };
    if (problem_->positions.empty()) {
      tour_.for_each_new_arc(move, [&](Stop tail, Stop head) { fill_arc(tail, head, assign); });
    } else {
      std::uint32_t position = move.first;
      tour_.for_each_stop(move, [&](Stop stop) { fill(problem_->positions, position++, stop, assign); });
    }
    for (const Tour::Reading& reading : tour_.readings())
      fill_value(reading.dimension, reading.stop, reading.value, assign);
    return remainder_.settle();
  }

  // These two give the change in cost, which is 0 for a move that is refused.
  double try_move(TourMoves::Kind kind) {
    constexpr std::uint64_t kOddsOfFullPricing = 64;
    TourMove move;
    if (!moves_.draw(kind, move)) return 0;
    const double threshold = cooling_.threshold(random_);
    const Int cost = tour_.cost_change(move);
    const auto [forbidden, true_cost] = RoutingProblem::split(cost);
    // Breaking the tie between two vehicles' routes would make room for one that no vehicle drives.
    if (forbidden > 0 && moves_.has_ties()) return 0;
    double change = static_cast<double>(true_cost) + (forbidden_weight_ * static_cast<double>(forbidden));
    const double relief = remainder_.is_empty()                ? 0
                          : random_.one_in(kOddsOfFullPricing) ? 0x1p60
                                                               : greatest_relief_;
    if (!weights_.empty()) {
      const std::optional<double> excess = tour_.excess_change(move, weights_, threshold + relief - change);
      if (!excess) return 0;
      change += *excess;
    }
    if (change > threshold + relief) return 0;
    if (!remainder_.is_empty()) {
      const double rest = price_remainder(move);
      greatest_relief_ = std::max(greatest_relief_, -rest);
      change += rest;
      change > threshold ? remainder_.network().undo() : remainder_.commit();
      if (change > threshold) return 0;
    }
    save_if_best();
    tour_.make(move, cost);
    note_if_best();
    return change;
  }

  double try_free_change() {
    remainder_.change_free_variables(random_);
    const double change = remainder_.settle();
    const bool is_kept = change <= cooling_.threshold(random_);
    is_kept ? remainder_.commit() : remainder_.network().undo();
    note_if_best();
    return is_kept ? change : 0;
  }

  void sample_moves() {
    std::vector<double> gains(weights_.size(), 1);
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      for (std::uint32_t at = 1; at <= tour_.length(); ++at) {
        const Transit& transit =
            problem_->dimensions[index].transits[(tour_.at(at - 1) * problem_->size) + tour_.at(at)];
        if (transit.gain != -Transit::kUnlimited)
          gains[index] += static_cast<double>(magnitude(transit.gain)) / tour_.length();
      }
      weights_[index] = 1 / gains[index];
    }
    while (cooling_.is_sampling()) {
      const TourMoves::Kind kind = random_.among(moves_.kinds());
      TourMove move;
      const bool is_usable = moves_.draw({kind.shape, TourMoves::Partner::Near}, move) &&
                             RoutingProblem::split(tour_.cost_change(move)).first == 0 &&
                             tour_.excess_change(move, weights_, 0x1p60);
      const Int before = remainder_.network().objective();
      if (is_usable) price_remainder(move);
      cooling_.sample(
          is_usable ? static_cast<double>(tour_.cost_change(move) + remainder_.network().objective() - before)
                    : 0);
      remainder_.network().undo();
    }
    for (double& weight : weights_) weight *= cooling_.temperature();
    first_weights_ = weights_;
    forbidden_weight_ = first_forbidden_weight_ = cooling_.temperature();
    remainder_.price().start(cooling_.temperature());
  }

  // Each dimension's weight settles where the tour keeps to it for a fixed share of the time.
  void weigh_dimensions() {
    constexpr double kWidestRange = 1e4;
    constexpr double kFall = 0.98;
    constexpr double kRise = 1.01;
    const auto adapt = [](double& weight, double first, bool holds) {
      weight = std::clamp(weight * (holds ? kFall : kRise), first / kWidestRange, first * kWidestRange);
    };
    for (std::size_t index = 0; index < weights_.size(); ++index)
      adapt(weights_[index], first_weights_[index], tour_.excess(index) == 0);
    adapt(forbidden_weight_, first_forbidden_weight_, tour_.cost() < RoutingProblem::kForbidden);
    forbidden_weight_ = std::max(forbidden_weight_, first_forbidden_weight_);
  }

  void reheat() {
    save_if_best();
    if (!best_objective_) {
      weights_ = first_weights_;
      remainder_.reset_weights();
      forbidden_weight_ = first_forbidden_weight_;
    } else if (remainder_.free_variables().empty()) {
      go_to(best_stops_);
    }
  }

  const RoutingProblem* problem_;
  Random random_;
  Tour tour_;
  Remainder remainder_;
  TourMoves moves_;
  MoveMix mix_;
  Cooling cooling_;
  std::vector<double> weights_;  // Of a unit of excess in each dimension.
  std::vector<double> first_weights_;
  double forbidden_weight_ = 1;
  double first_forbidden_weight_ = 1;
  double greatest_relief_ = 0;  // The most that the remainder has lately gained by one move.
  std::vector<Stop> best_stops_;
  bool stands_on_best_ = false;
  std::uint64_t moves_made_ = 0;
  Work work_;
};

}  // namespace

std::unique_ptr<LocalSearch> make_route_search(Tabulator& tabulator, const RoutingProblem& problem,
                                               std::uint64_t seed) {
  return std::make_unique<RouteSearch>(tabulator, problem, seed);
}

}  // namespace btlang::local
