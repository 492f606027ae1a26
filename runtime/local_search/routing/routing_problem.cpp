#include "runtime/local_search/routing/routing_problem.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/local_search/routing/dimensions.hpp"
#include "runtime/model/hash.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kFewestStops = 4;
constexpr std::size_t kMostStops = 4000;
constexpr Wide kDearestTour = RoutingProblem::kForbidden / 4;

// The slots of terms that are each a stop plus `first`. Nothing unless each has a variable of its own.
std::optional<std::vector<Slot>> slots_of(Tabulator& tabulator, std::span<const Term> items, Int first,
                                          RoutingProblem& problem, std::vector<bool>& taken) {
  const LocalModel& model = tabulator.model();
  std::vector<Slot> slots;
  std::map<std::uint64_t, std::span<const Int>> by_shape;
  for (const Term item : items) {
    poll_stop();
    const auto variable = tabulator.narrow_variable(item);
    const auto constant = model.terms.constant_value(item);
    if (!constant && (!variable || taken[*variable])) return std::nullopt;
    const bool is_shared = constant || !model.domains[*variable].has_holes();
    std::span<const Int>& values = by_shape[is_shared ? tabulator.shape(item) : item.id];
    if (values.empty()) {
      std::vector<Int>& made = problem.slot_values.emplace_back(problem.size, Slot::kImpossible);
      for (const Int value : constant ? std::vector{*constant} : model.domains[*variable].values()) {
        const Int stop = (constant ? value : tabulator.unary(item)(value)) - first;
        if (stop >= 0 && stop < problem.size) made[stop] = value;
      }
      values = made;
    }
    if (variable) taken[*variable] = true;
    slots.push_back({variable.value_or(kNone), values});
  }
  return slots;
}

// Adds up the objective's addends on each slot's variable, and calls `add(slot, stop, cost)`.
template <class Add>
void take_slot_costs(Tabulator& tabulator, std::span<const Slot> slots, LinearForm& objective,
                     const Add& add) {
  std::map<VariableId, std::vector<Addend>> addends;
  for (const Slot& slot : slots) addends[slot.variable];
  std::erase_if(objective.addends, [&](const Addend& addend) {
    const auto variable = tabulator.sole_variable(addend.term);
    if (variable && addends.contains(*variable)) addends[*variable].push_back(addend);
    return variable && addends.contains(*variable);
  });
  for (Stop index = 0; index < slots.size(); ++index) {
    poll_stop();
    const Slot& slot = slots[index];
    if (addends[slot.variable].empty()) continue;
    std::vector<Int> costs(tabulator.width(slot.variable));
    Int usual = 0;
    for (const auto [coefficient, term] : addends[slot.variable]) {
      const UnaryTable& table = tabulator.unary(term);
      usual += coefficient * table.usual;
      for (const std::uint32_t at : table.exceptions)
        costs[at] += coefficient * (table.values[at] - table.usual);
    }
    const Int first = tabulator.model().domains[slot.variable].min();
    // An impossible stop must not look cheap to a search that crosses it.
    const Int dearest = std::ranges::max(costs);
    for (Stop stop = 0; stop < slot.value_for.size(); ++stop)
      add(index, stop,
          usual +
              (slot.value_for[stop] == Slot::kImpossible ? dearest : costs[slot.value_for[stop] - first]));
  }
}

// Makes all costs 0 or more, and gives the forbidden arcs theirs. Every tour has one arc from each stop.
bool level_costs(RoutingProblem& problem, const std::vector<bool>& forbidden) {
  const auto [least, most] = std::ranges::minmax(problem.costs);
  if ((Wide{most} - least + 1) * problem.size > kDearestTour ||
      magnitude(Wide{least}) * problem.size > kDearestTour)
    return false;
  problem.objective.offset += least * problem.size;
  for (std::size_t at = 0; at < problem.costs.size(); ++at)
    problem.costs[at] = problem.costs[at] - least + (forbidden[at] ? RoutingProblem::kForbidden : 0);
  return true;
}

std::vector<bool> forbidden_arcs(const RoutingProblem& problem) {
  const std::size_t size = problem.size;
  std::vector<bool> forbidden(size * size);
  for (std::size_t tail = 0; tail < size; ++tail) {
    for (std::size_t head = 0; head < size; ++head) {
      forbidden[(tail * size) + head] =
          (tail == head && !problem.may_skip) ||
          problem.successors[tail].value_for[head] == Slot::kImpossible ||
          (!problem.predecessors.empty() && problem.predecessors[head].value_for[tail] == Slot::kImpossible);
    }
  }
  // A stop that is all that another can go to has no other predecessor.
  for (std::size_t tail = 0; tail < size; ++tail) {
    const auto row = forbidden.begin() + static_cast<std::ptrdiff_t>(tail * size);
    const auto end = row + static_cast<std::ptrdiff_t>(size);
    if (std::count(row, end, false) != 1) continue;
    const auto head = static_cast<std::size_t>(std::find(row, end, false) - row);
    for (std::size_t other = 0; other < size; ++other) forbidden[(other * size) + head] = other != tail;
  }
  return forbidden;
}

// A stop that is left out takes the value that its arc to itself gives.
void forbid_impossible_skips(const RoutingProblem& problem, std::vector<bool>& forbidden) {
  for (const Dimension& dimension : problem.dimensions) {
    for (std::size_t stop = 0, at = 0; stop < problem.size; ++stop, at += problem.size + 1) {
      const Transit& transit = dimension.transits[at];
      const bool has_gaps = !dimension.gapped.empty() && dimension.gapped[stop] != nullptr;
      if (!transit.tail.contains(transit.floor) || !dimension.windows[stop].contains(transit.floor) ||
          (has_gaps && !dimension.gapped[stop]->contains(transit.floor)))
        forbidden[at] = true;
    }
  }
}

RoutingProblem without(const LocalModel& model, Term constraint) {
  RoutingProblem problem;
  std::ranges::remove_copy(model.constraints, std::back_inserter(problem.constraints), constraint);
  problem.objective = linear_form(model.terms, model.objective);
  return problem;
}

void take_predecessors(Tabulator& tabulator, std::span<const Term> next, RoutingProblem& problem,
                       std::vector<bool>& taken) {
  const Terms& terms = tabulator.model().terms;
  std::span<const Term> previous;
  const auto inverse = std::ranges::find_if(problem.constraints, [&](Term constraint) {
    const auto both = terms.operands(constraint);
    if (terms.op(constraint) != Op::Inverse || both.size() != 2 * next.size()) return false;
    if (std::ranges::equal(both.first(next.size()), next)) previous = both.last(next.size());
    if (std::ranges::equal(both.last(next.size()), next)) previous = both.first(next.size());
    return !previous.empty();
  });
  if (auto slots = previous.empty() ? std::nullopt : slots_of(tabulator, previous, 0, problem, taken)) {
    problem.predecessors = std::move(*slots);
    problem.constraints.erase(inverse);
  }
  // What every tour satisfies need not be watched.
  std::erase_if(problem.constraints, [&](Term constraint) {
    const Op op = terms.op(constraint);
    const auto items = terms.operands(constraint);
    return (op == Op::AllDifferent || op == Op::Subcircuit || (op == Op::Circuit && !problem.may_skip)) &&
           (std::ranges::equal(items, next) ||
            (!problem.predecessors.empty() && std::ranges::equal(items, previous)));
  });
}

std::optional<RoutingProblem> from_successors(Tabulator& tabulator, Term constraint) {
  const LocalModel& model = tabulator.model();
  const auto next = model.terms.operands(constraint);
  const bool is_permutation = model.terms.op(constraint) == Op::AllDifferent;
  RoutingProblem problem = without(model, constraint);
  problem.size = next.size();
  problem.may_skip = model.terms.op(constraint) == Op::Subcircuit;
  Int first = is_permutation ? kMaxMagnitude : 0;
  for (const Term item : is_permutation ? next : next.first(0))
    first = std::min(first, model.terms.bounds(item).min);
  std::vector<bool> taken(model.domains.size());
  auto slots = slots_of(tabulator, next, first, problem, taken);
  if (!slots) return std::nullopt;
  problem.successors = std::move(*slots);
  if (first == 0) take_predecessors(tabulator, next, problem, taken);
  std::vector<bool> forbidden = forbidden_arcs(problem);
  find_dimensions(tabulator, problem, forbidden);
  if (is_permutation && problem.dimensions.empty()) return std::nullopt;
  forbid_impossible_skips(problem, forbidden);

  std::optional<Stop> anchor;
  for (Stop stop = problem.size; stop-- > 0;) {
    const auto must_be_visited = [&](Stop each) { return forbidden[std::size_t{each} * (problem.size + 1)]; };
    if (problem.is_depot[stop] && (!anchor || must_be_visited(stop) || !must_be_visited(*anchor)))
      anchor = stop;
  }
  if (!anchor) return std::nullopt;
  problem.anchor = *anchor;
  if (problem.dimensions.empty()) problem.is_depot.assign(problem.size, false);
  problem.is_depot[*anchor] = true;

  const std::size_t size = problem.size;
  problem.costs.resize(size * size);
  take_slot_costs(tabulator, problem.successors, problem.objective,
                  [&](Stop tail, Stop head, Int cost) { problem.costs[(tail * size) + head] += cost; });
  take_slot_costs(tabulator, problem.predecessors, problem.objective,
                  [&](Stop head, Stop tail, Int cost) { problem.costs[(tail * size) + head] += cost; });
  return level_costs(problem, forbidden) ? std::optional(std::move(problem)) : std::nullopt;
}

// The cost of each value of one variable before each of another, over the range of their common domain.
std::vector<Int> leg_costs(Tabulator& tabulator, std::span<const Addend> addends, VariableId from) {
  const std::size_t width = tabulator.width(from);
  std::vector<Int> costs(width * width);
  for (const auto [coefficient, term] : addends) {
    const bool is_turned = tabulator.variable_pair(term)->front() != from;
    const std::vector<Int> table = tabulator.binary(term);
    for (std::size_t at = 0; at < costs.size(); ++at)
      costs[at] += coefficient * table[is_turned ? (at % width * width) + (at / width) : at];
  }
  return costs;
}

// Takes out of the objective the addends on each position and the next, and those from the last to the first.
std::vector<std::vector<Addend>> take_legs(const Tabulator& tabulator, std::span<const VariableId> order,
                                           LinearForm& objective) {
  std::map<std::array<VariableId, 2>, std::size_t> leg_of;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const auto [first, second] = std::minmax(order[at], order[(at + 1) % order.size()]);
    leg_of[{first, second}] = at;
  }
  std::vector<std::vector<Addend>> legs(order.size());
  std::erase_if(objective.addends, [&](const Addend& addend) {
    const auto pair = tabulator.variable_pair(addend.term);
    const auto leg = pair ? leg_of.find(*pair) : leg_of.end();
    if (leg != leg_of.end()) legs[leg->second].push_back(addend);
    return leg != leg_of.end();
  });
  return legs;
}

std::optional<RoutingProblem> from_order(Tabulator& tabulator, Term constraint) {
  const LocalModel& model = tabulator.model();
  std::vector<VariableId> order;
  for (const Term item : model.terms.operands(constraint)) {
    const auto variable = model.as_variable(item);
    if (!variable || (!order.empty() &&
                      (*variable <= order.back() || model.domains[*variable] != model.domains[order[0]])))
      return std::nullopt;
    order.push_back(*variable);
  }
  if (model.domains[order[0]].size() != order.size() || tabulator.width(order[0]) > kMostStops)
    return std::nullopt;
  RoutingProblem problem = without(model, constraint);
  const std::vector<std::vector<Addend>> legs = take_legs(tabulator, order, problem.objective);
  const auto signature = [&](const std::vector<Addend>& leg) {
    return std::accumulate(leg.begin(), leg.end(), std::uint64_t{0}, [&](std::uint64_t sum, Addend addend) {
      return sum + mix_hash(tabulator.shape(addend.term), addend.coefficient);
    });
  };
  // Where all pairs have a cost, as in a quadratic assignment, neighbours are nothing special.
  const auto other_pairs = std::ranges::count_if(problem.objective.addends, [&](Addend addend) {
    return tabulator.variable_pair(addend.term).has_value();
  });
  if (legs[0].empty() || other_pairs > std::ssize(order) ||
      !std::all_of(legs.begin(), legs.end() - 1,
                   [&](const auto& leg) { return signature(leg) == signature(legs[0]); }))
    return std::nullopt;
  const std::vector<Int> costs = leg_costs(tabulator, legs[0], order[0]);
  // A bare round trip may start anywhere. Any other order runs from an added anchor and back to it.
  const bool is_round = problem.constraints.empty() && problem.objective.addends.empty() &&
                        costs == leg_costs(tabulator, legs.back(), order.back());
  if (!is_round)
    problem.objective.addends.insert(problem.objective.addends.end(), legs.back().begin(), legs.back().end());
  const std::size_t size = problem.size = order.size() + (is_round ? 0 : 1);
  problem.anchor = size - 1;
  std::vector<Int>& values = problem.slot_values.emplace_back(model.domains[order[0]].values());
  problem.costs.resize(size * size);
  for (std::size_t tail = 0; tail < order.size(); ++tail) {
    for (std::size_t head = 0; head < order.size(); ++head)
      problem.costs[(tail * size) + head] =
          costs[((values[tail] - values[0]) * tabulator.width(order[0])) + values[head] - values[0]];
  }
  values.resize(size, Slot::kImpossible);
  if (!is_round) problem.positions.push_back({kNone, values});
  for (const VariableId variable : order) problem.positions.push_back({variable, values});
  take_slot_costs(
      tabulator, std::array{problem.positions[1], problem.positions.back()}, problem.objective,
      [&](Stop end, Stop stop, Int cost) {
        if (stop != problem.anchor)
          problem.costs[end == 0 ? (problem.anchor * size) + stop : (stop * size) + problem.anchor] += cost;
      });
  problem.is_depot.resize(size);
  problem.is_depot[problem.anchor] = true;
  return level_costs(problem, std::vector<bool>(size * size)) ? std::optional(std::move(problem))
                                                              : std::nullopt;
}

}  // namespace

std::optional<RoutingProblem> find_routing_problem(Tabulator& tabulator) {
  const LocalModel& model = tabulator.model();
  std::vector<Term> circuits;
  std::vector<Term> permutations;
  for (const Term constraint : model.constraints) {
    const Op op = model.terms.op(constraint);
    const std::size_t size = model.terms.operands(constraint).size();
    if (size < kFewestStops || size > kMostStops) continue;
    if (op == Op::Circuit || op == Op::Subcircuit) circuits.push_back(constraint);
    if (op == Op::AllDifferent && model.terms.numbers(constraint).empty()) permutations.push_back(constraint);
  }
  if (!circuits.empty()) return from_successors(tabulator, circuits[0]);
  if (permutations.size() != 1) return std::nullopt;
  if (auto problem = from_order(tabulator, permutations[0])) return problem;
  return model.constraints.size() > 1 ? from_successors(tabulator, permutations[0]) : std::nullopt;
}

}  // namespace btlang::local
