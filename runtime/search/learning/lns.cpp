#include "runtime/search/learning/lns.hpp"

#include <algorithm>
#include <numeric>

namespace btlang {
namespace {

constexpr double kWeightWhileGaining = 2;
constexpr double kWeightOtherwise = 0.12;
constexpr std::uint64_t kConflictsInEach = 100;

}  // namespace

Neighbourhoods::Neighbourhoods(Learner& learner, const Structure& structure, const Standing& standing,
                               const RelaxedSearch& relaxed, std::uint64_t seed, double zeal)
    : learner_(&learner),
      structure_(&structure),
      standing_(&standing),
      relaxed_(&relaxed),
      random_(seed),
      zeal_(zeal) {
  const Problem& problem = learner.store().problem();
  leans_ = leans_towards(*standing.objective, problem);
  is_kept_by_.resize(problem.variables.size());
  // A stated search order names the variables that the others follow from.
  for (const Phase& phase : problem.phases) {
    for (const View item : phase.items) is_kept_by_[item.var.index()] = true;
  }
  bool has_values = false;
  bool has_times = false;
  for (std::uint32_t index = 0; index < problem.variables.size(); ++index) {
    const ProblemVariable& variable = problem.variables[index];
    const bool chosen = problem.phases.empty() ? variable.role == Role::Decision : is_kept_by_[index];
    is_kept_by_[index] = (chosen || structure.is_time[index]) && !variable.domain.fixed() &&
                         index != standing.objective->value.var.index();
    if (!is_kept_by_[index]) continue;
    variables_.push_back(index);
    has_values = has_values || variable.value_count > 2;
    has_times = has_times || structure.is_time[index];
  }
  for (const Primitive& primitive : problem.primitives) {
    if (const auto* circuit = std::get_if<Circuit>(&primitive)) circuits_.push_back(circuit);
  }
  ways_ = {{Kind::Scattered}, {Kind::Adjacent}, {Kind::Linked}};
  if (has_values && circuits_.empty()) ways_.push_back({Kind::SameValues});
  if (has_times) ways_.push_back({Kind::TimeWindow});
  if (!circuits_.empty()) ways_.push_back({Kind::NearbyStops});
  ways_.push_back({Kind::Relaxed});
}

double Neighbourhoods::weight() const {
  constexpr std::size_t kFewestVariables = 8;
  if (variables_.size() < kFewestVariables) return 0;
  if (standing_->best.empty()) return relaxed_->signpost() != nullptr ? zeal_ : 0;
  return zeal_ *
         (is_recent(last_success_, learner_->store().work()) ? kWeightWhileGaining : kWeightOtherwise);
}

// Mostly the way that has lately gained most for its work.
Neighbourhoods::Way& Neighbourhoods::choose_way() {
  if (standing_->best.empty()) return ways_.back();
  const std::span open = std::span(ways_).first(ways_.size() - (relaxed_->signpost() != nullptr ? 0 : 1));
  if (random_.one_in(3)) return open[random_.below(open.size())];
  return *std::ranges::max_element(open, {}, [](const Way& way) { return way.gains / way.work; });
}

Allowance Neighbourhoods::start() {
  way_ = &choose_way();
  started_ = learner_->store().work();
  improved_ = false;
  free_.assign(is_kept_by_.size(), false);
  released_ = 0;
  wanted_ = std::clamp<std::size_t>(
      static_cast<std::size_t>(way_->share * static_cast<double>(variables_.size())), 2, variables_.size());
  switch (way_->kind) {
    case Kind::Scattered: break;
    case Kind::Adjacent: release_adjacent(); break;
    case Kind::Linked: release_linked(); break;
    case Kind::SameValues: release_same_values(); break;
    case Kind::TimeWindow: release_time_window(); break;
    case Kind::NearbyStops: release_nearby_stops(); break;
    case Kind::Relaxed: release_disputed(relaxed_->signpost()->root_values()); break;
  }
  release_scattered();
  way_->kind == Kind::Relaxed ? keep_relaxed_values(relaxed_->signpost()->root_values())
                              : keep_the_rest(way_->kind);
  learner_->store().spend(10 * variables_.size() + 2 * structure_->orders.size());
  learner_->guide().use(Guide::Tactic::Activity);
  if (way_->kind == Kind::Relaxed) {
    learner_->consult(relaxed_->signpost());
  } else if (random_.one_in(3)) {
    learner_->consult(relaxed_->proven());
  }
  learner_->enclose(kept_);
  return {kConflictsInEach, patience(started_)};
}

bool Neighbourhoods::carry_on() {
  improved_ = true;
  last_success_ = learner_->store().work();
  return true;
}

void Neighbourhoods::finish(Verdict verdict) {
  constexpr double kMemory = 0.95;
  constexpr double kSmallestStep = 0.04;
  const Work now = learner_->store().work();
  way_->gains = kMemory * way_->gains + (improved_ ? 1 : 0.01);
  way_->work = kMemory * way_->work + static_cast<double>(now - started_);
  if (improved_ && verdict == Verdict::Refuted) return;
  way_->share = verdict == Verdict::Refuted ? std::min(way_->share * (1 + way_->step), 0.95)
                                            : way_->share / (1 + way_->step);
  way_->step = std::max(way_->step * kMemory, kSmallestStep);
}

void Neighbourhoods::release(std::uint32_t variable) {
  if (!free_[variable] && is_kept_by_[variable]) ++released_;
  free_[variable] = true;
}

void Neighbourhoods::release_scattered() {
  while (wants_more()) release(any_variable());
}

// Variables declared together, such as the rows of an array, in one to three runs.
void Neighbourhoods::release_adjacent() {
  const std::size_t length = wanted_ / (1 + random_.below(3)) + 1;
  while (wants_more()) {
    const std::size_t first = random_.below(variables_.size());
    for (std::size_t at = first; at < first + length && wants_more(); ++at)
      release(variables_[at % variables_.size()]);
  }
}

// Whole constraints, each sharing a variable with those before.
void Neighbourhoods::release_linked() {
  std::vector<std::uint32_t> reached{any_variable()};
  release(reached[0]);
  std::size_t steps = 0;
  for (; wants_more() && steps < 50 * wanted_; ++steps) {
    const auto constraints = structure_->constraints_on(reached[random_.below(reached.size())]);
    if (constraints.empty()) continue;
    const auto scope = structure_->variables_of(constraints[random_.below(constraints.size())]);
    if (scope.size() > wanted_) continue;
    for (const std::uint32_t variable : scope) {
      if (!free_[variable]) reached.push_back(variable);
      release(variable);
    }
    steps += scope.size();
  }
  learner_->store().spend(20 * steps);
}

// All that have one of a few values, such as the items of two bins.
void Neighbourhoods::release_same_values() {
  for (std::size_t tries = 0; wants_more() && tries < 64; ++tries) {
    const Int value = standing_->best[any_variable()];
    const std::size_t first = random_.below(variables_.size());
    const std::size_t enough = released_ + wanted_ / 2 + 1;
    for (std::size_t at = first; at < first + variables_.size() && released_ < enough; ++at) {
      const std::uint32_t variable = variables_[at % variables_.size()];
      if (standing_->best[variable] == value) release(variable);
    }
  }
}

void Neighbourhoods::release_time_window() {
  std::vector<std::uint32_t> times;
  std::ranges::copy_if(variables_, std::back_inserter(times),
                       [&](std::uint32_t variable) { return structure_->is_time[variable]; });
  std::ranges::stable_sort(times, {}, [&](std::uint32_t variable) { return standing_->best[variable]; });
  const std::size_t length = std::max<std::size_t>(wanted_ * times.size() / variables_.size(), 1);
  // Windows hang over both ends, so that the first and the last tasks get their turns.
  const std::size_t reach = random_.below(times.size() + length / 2);
  const std::size_t first = std::min(reach - std::min(reach, length * 3 / 4), times.size() - length);
  window_start_ = standing_->best[times[first]];
  for (const std::uint32_t variable : std::span(times).subspan(first, length)) {
    release(variable);
    if (times.size() == variables_.size()) continue;
    // Whatever else decides about these tasks, such as their machines.
    for (const std::uint32_t constraint : structure_->constraints_on(variable)) {
      const auto scope = structure_->variables_of(constraint);
      for (const std::uint32_t other : scope.size() <= 4 ? scope : scope.first(0)) {
        if (!structure_->is_time[other]) release(other);
      }
    }
  }
}

// The stops that are cheapest to reach from one, or a few stretches of the tour, and the arcs into them.
void Neighbourhoods::release_nearby_stops() {
  const std::vector<View>& next = circuits_[random_.below(circuits_.size())]->next;
  const auto successor = [&](std::size_t stop) {
    return static_cast<std::size_t>(standing_->best[next[stop].var.index()] + next[stop].offset);
  };
  std::vector<std::size_t> previous(next.size());
  for (std::size_t stop = 0; stop < next.size(); ++stop) previous[successor(stop)] = stop;
  const std::size_t centre = random_.below(next.size());
  std::vector<std::size_t> stops(next.size());
  std::iota(stops.begin(), stops.end(), 0);
  const Lean lean = leans_[next[centre].var.index()];
  const auto cost = [&](std::size_t stop) {
    if (lean.lookup == nullptr) return static_cast<Int>(mix_hash(started_, stop) / 2);
    const Int key = static_cast<Int>(stop) - next[centre].offset + lean.lookup->index.offset;
    return key < 0 || key >= std::ssize(lean.lookup->values) ? kMaxMagnitude
                                                             : lean.sign * lean.lookup->values[key];
  };
  std::ranges::stable_sort(stops, {}, cost);
  stops.insert(stops.begin(), centre);
  const std::size_t stretch = random_.one_in(2) ? 1 : 1 + random_.below(wanted_ / 2);
  for (auto stop = stops.begin(); stop != stops.end() && wants_more(); ++stop) {
    std::size_t on = previous[*stop];
    for (std::size_t step = 0; step <= stretch; ++step, on = successor(on)) release(next[on].var.index());
  }
}

// What the relaxation leaves open, and about as many of those that it sets otherwise than the best solution.
void Neighbourhoods::release_disputed(std::span<const std::optional<Int>> values) {
  const std::size_t first = random_.below(variables_.size());
  for (const std::uint32_t variable : variables_) {
    if (!values[variable]) release(variable);
  }
  wanted_ = std::min(wanted_ + released_, variables_.size());
  for (std::size_t at = first; at < first + variables_.size() && wants_more() && !standing_->best.empty();
       ++at) {
    const std::uint32_t variable = variables_[at % variables_.size()];
    if (values[variable] != standing_->best[variable]) release(variable);
  }
}

void Neighbourhoods::keep_relaxed_values(std::span<const std::optional<Int>> values) {
  const TrailStore& store = learner_->store();
  kept_.clear();
  for (const std::uint32_t variable : variables_) {
    const std::optional<Int> value = values[variable];
    if (free_[variable] || !value || structure_->is_time[variable] ||
        !store.can_take(Var::at(variable), *value))
      continue;
    std::ranges::copy(store.bounds_at(Var::at(variable), *value), std::back_inserter(kept_));
  }
}

// Times keep their order, not their values, so that a gain in one place moves all that follows.
void Neighbourhoods::keep_the_rest(Kind kind) {
  const TrailStore& store = learner_->store();
  const std::vector<Int>& best = standing_->best;
  kept_.clear();
  const auto keep = [&](Fact fact) {
    if (!store.holds(~fact)) kept_.push_back(fact);
  };
  for (const Structure::Order& order : structure_->orders) {
    if (free_[order.early.index()] || free_[order.late.index()]) continue;
    const Atom& atom = store.atom(order.lit);
    if (atom.holds_at(best[atom.var.index()]) != order.lit.negated()) keep(Fact(order.lit));
  }
  for (const std::uint32_t variable : variables_) {
    const Var var = Var::at(variable);
    if (free_[variable]) continue;
    if (structure_->is_time[variable]) {
      if (!structure_->has_shared_resources) continue;
      // A shared resource has no orders to keep, so what lies after the window moves up as one.
      const bool moves_up = kind == Kind::TimeWindow && best[variable] >= window_start_;
      keep(store.at_least(-var, -best[variable]));
      if (kind == Kind::TimeWindow) keep(store.at_least(var, best[variable] - Int{moves_up}));
    } else if (store.keeps_values(var)) {
      keep(Fact(store.value_lit(var, best[variable])));
    } else {
      // One that the objective counts may always get better.
      const Lean lean = store.problem().variables[variable].domain.size() > 2 ? leans_[variable] : Lean{};
      if (lean.sign <= 0) keep(store.at_least(var, best[variable]));
      if (lean.sign >= 0) keep(store.at_least(-var, -best[variable]));
    }
  }
}

}  // namespace btlang
