#include "runtime/search/learning/lns.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/search/learning/lp_search.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kConflictsInEach = 100;

class Lns final : public Strategy {
 public:
  Lns(const Context& context, Neighbourhood kind);

  [[nodiscard]] bool fits() const;
  [[nodiscard]] double promise() const override;
  EpisodeLimit start() override;
  void finish(Verdict verdict) override;
  [[nodiscard]] bool goes_on_after_solution() const override { return true; }

 private:
  [[nodiscard]] Relaxation* close_relaxation() const {
    const LpSearch* const lp = engine_->shared().lp;
    return lp != nullptr ? lp->if_close() : nullptr;
  }
  void release(std::uint32_t variable);
  void release_scattered();
  void release_adjacent();
  void release_linked();
  void release_same_values();
  void release_time_window();
  void release_nearby_stops();
  [[nodiscard]] bool wants_more() const { return released_ < wanted_; }
  std::uint32_t any_variable() { return variables_[random_.below(variables_.size())]; }
  void keep_the_rest();
  void keep_relaxed_values(std::span<const std::optional<Int>> values);
  void release_disputed(std::span<const std::optional<Int>> values);

  Neighbourhood kind_;
  const ProblemStructure* structure_;
  RandomDraws random_;
  std::vector<std::uint32_t> variables_;  // Those that a solution is kept by.
  std::vector<bool> is_kept_by_;
  std::vector<const Circuit*> circuits_;
  std::vector<Slope> slopes_;
  double share_ = 0.15;  // Of the variables, to set free.
  double step_ = 0.3;

  std::optional<Int> limit_at_start_;
  std::vector<bool> free_;
  std::size_t released_ = 0;
  std::size_t wanted_ = 0;
  Int window_start_ = 0;
  std::vector<Fact> kept_;
};

Lns::Lns(const Context& context, Neighbourhood kind)
    : Strategy(context),
      kind_(kind),
      structure_(&engine_->structure()),
      random_(mix_hash(context.task.request.seed + context.instance, static_cast<std::uint64_t>(kind))) {
  const Problem& problem = engine_->problem();
  slopes_ = objective_slopes(*state_->objective, problem);
  is_kept_by_.resize(problem.variables.size());
  // A stated search order names the variables that the others follow from.
  for (const Phase& phase : problem.phases) {
    for (const View item : phase.items) is_kept_by_[item.var.index()] = true;
  }
  for (std::uint32_t index = 0; index < problem.variables.size(); ++index) {
    const ProblemVariable& variable = problem.variables[index];
    const bool chosen = problem.phases.empty() ? variable.role == Role::Decision : is_kept_by_[index];
    is_kept_by_[index] = (chosen || structure_->is_time[index]) && !variable.domain.fixed() &&
                         index != state_->objective->value.var.index();
    if (is_kept_by_[index]) variables_.push_back(index);
  }
  for (const Primitive& primitive : problem.primitives) {
    if (const auto* circuit = std::get_if<Circuit>(&primitive)) circuits_.push_back(circuit);
  }
}

bool Lns::fits() const {
  constexpr std::size_t kFewestVariables = 8;
  const auto has_values = [&](std::uint32_t at) { return engine_->problem().variables[at].value_count > 2; };
  const auto is_time = [&](std::uint32_t at) { return structure_->is_time[at]; };
  if (variables_.size() < kFewestVariables) return false;
  if (kind_ == Neighbourhood::SameValues)
    return circuits_.empty() && std::ranges::any_of(variables_, has_values);
  if (kind_ == Neighbourhood::TimeWindow) return std::ranges::any_of(variables_, is_time);
  return kind_ != Neighbourhood::Route || !circuits_.empty();
}

// Until there is an incumbent, rounding the relaxation (RENS) is one of the best ways to get one.
double Lns::promise() const {
  constexpr double kForFirstSolution = 30;
  const bool has_incumbent = !state_->best.empty() || engine_->is_behind();
  if (kind_ != Neighbourhood::Rins) return has_incumbent ? 1 : 0;
  return close_relaxation() == nullptr ? 0 : has_incumbent ? 1 : kForFirstSolution;
}

EpisodeLimit Lns::start() {
  limit_at_start_ = state_->limit;
  free_.assign(is_kept_by_.size(), false);
  released_ = 0;
  wanted_ = std::clamp<std::size_t>(static_cast<std::size_t>(share_ * static_cast<double>(variables_.size())),
                                    2, variables_.size());
  Relaxation* relaxation = kind_ == Neighbourhood::Rins ? close_relaxation() : nullptr;
  switch (kind_) {
    case Neighbourhood::Random: break;
    case Neighbourhood::Adjacent: release_adjacent(); break;
    case Neighbourhood::Linked: release_linked(); break;
    case Neighbourhood::SameValues: release_same_values(); break;
    case Neighbourhood::TimeWindow: release_time_window(); break;
    case Neighbourhood::Route: release_nearby_stops(); break;
    case Neighbourhood::Rins: release_disputed(relaxation->root_values()); break;
  }
  release_scattered();
  relaxation != nullptr ? keep_relaxed_values(relaxation->root_values()) : keep_the_rest();
  const LpSearch* const lp = engine_->shared().lp;
  if (relaxation == nullptr && lp != nullptr && random_.one_in(3)) relaxation = lp->if_strong();
  cdcl_->store().spend(10 * variables_.size() + 2 * structure_->orders.size());
  cdcl_->brancher().use(CdclBrancher::Rule::Vsids);
  cdcl_->consult(relaxation);
  cdcl_->enclose(kept_);
  return {kConflictsInEach, patience()};
}

// The size grows while neighbourhoods are searched to the end in vain, and shrinks while they are too hard.
void Lns::finish(Verdict verdict) {
  constexpr double kMemory = 0.95;
  constexpr double kSmallestStep = 0.04;
  if (state_->limit != limit_at_start_ && verdict == Verdict::Refuted) return;
  share_ = verdict == Verdict::Refuted ? std::min(share_ * (1 + step_), 0.95) : share_ / (1 + step_);
  step_ = std::max(step_ * kMemory, kSmallestStep);
}

void Lns::release(std::uint32_t variable) {
  if (!free_[variable] && is_kept_by_[variable]) ++released_;
  free_[variable] = true;
}

void Lns::release_scattered() {
  while (wants_more()) release(any_variable());
}

// Variables declared together, such as the rows of an array, in one to three runs.
void Lns::release_adjacent() {
  const std::size_t length = wanted_ / (1 + random_.below(3)) + 1;
  while (wants_more()) {
    const std::size_t first = random_.below(variables_.size());
    for (std::size_t at = first; at < first + length && wants_more(); ++at)
      release(variables_[at % variables_.size()]);
  }
}

// Whole constraints, each sharing a variable with those before.
void Lns::release_linked() {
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
  cdcl_->store().spend(20 * steps);
}

// All that have one of a few values, such as the items of two bins.
void Lns::release_same_values() {
  for (std::size_t tries = 0; wants_more() && tries < 64; ++tries) {
    const Int value = state_->best[any_variable()];
    const std::size_t first = random_.below(variables_.size());
    const std::size_t enough = released_ + wanted_ / 2 + 1;
    for (std::size_t at = first; at < first + variables_.size() && released_ < enough; ++at) {
      const std::uint32_t variable = variables_[at % variables_.size()];
      if (state_->best[variable] == value) release(variable);
    }
  }
}

void Lns::release_time_window() {
  std::vector<std::uint32_t> times;
  std::ranges::copy_if(variables_, std::back_inserter(times),
                       [&](std::uint32_t variable) { return structure_->is_time[variable]; });
  std::ranges::stable_sort(times, {}, [&](std::uint32_t variable) { return state_->best[variable]; });
  const std::size_t length = std::max<std::size_t>(wanted_ * times.size() / variables_.size(), 1);
  // Windows hang over both ends, so that the first and the last tasks get their turns.
  const std::size_t reach = random_.below(times.size() + length / 2);
  const std::size_t first = std::min(reach - std::min(reach, length * 3 / 4), times.size() - length);
  window_start_ = state_->best[times[first]];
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
void Lns::release_nearby_stops() {
  const std::vector<View>& next = circuits_[random_.below(circuits_.size())]->next;
  const auto successor = [&](std::size_t stop) {
    return static_cast<std::size_t>(state_->best[next[stop].var.index()] + next[stop].offset);
  };
  std::vector<std::size_t> previous(next.size());
  for (std::size_t stop = 0; stop < next.size(); ++stop) previous[successor(stop)] = stop;
  const std::size_t centre = random_.below(next.size());
  std::vector<std::size_t> stops(next.size());
  std::iota(stops.begin(), stops.end(), 0);
  const Slope slope = slopes_[next[centre].var.index()];
  const auto cost = [&](std::size_t stop) {
    if (slope.lookup == nullptr) return static_cast<Int>(mix_hash(cdcl_->store().work(), stop) / 2);
    const Int key = static_cast<Int>(stop) - next[centre].offset + slope.lookup->index.offset;
    return key < 0 || key >= std::ssize(slope.lookup->values) ? kMaxMagnitude
                                                              : slope.sign * slope.lookup->values[key];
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
void Lns::release_disputed(std::span<const std::optional<Int>> values) {
  const std::size_t first = random_.below(variables_.size());
  for (const std::uint32_t variable : variables_) {
    if (!values[variable]) release(variable);
  }
  wanted_ = std::min(wanted_ + released_, variables_.size());
  for (std::size_t at = first; at < first + variables_.size() && wants_more() && !state_->best.empty();
       ++at) {
    const std::uint32_t variable = variables_[at % variables_.size()];
    if (values[variable] != state_->best[variable]) release(variable);
  }
}

void Lns::keep_relaxed_values(std::span<const std::optional<Int>> values) {
  const TrailStore& store = cdcl_->store();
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
void Lns::keep_the_rest() {
  const TrailStore& store = cdcl_->store();
  const std::vector<Int>& best = state_->best;
  kept_.clear();
  const auto keep = [&](Fact fact) {
    if (!store.holds(~fact)) kept_.push_back(fact);
  };
  for (const ProblemStructure::Order& order : structure_->orders) {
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
      const bool moves_up = kind_ == Neighbourhood::TimeWindow && best[variable] >= window_start_;
      keep(store.at_least(-var, -best[variable]));
      if (kind_ == Neighbourhood::TimeWindow) keep(store.at_least(var, best[variable] - Int{moves_up}));
    } else if (store.keeps_values(var)) {
      keep(Fact(store.value_lit(var, best[variable])));
    } else {
      // One that the objective counts may always get better.
      const Slope slope = store.problem().variables[variable].domain.size() > 2 ? slopes_[variable] : Slope{};
      if (slope.sign <= 0) keep(store.at_least(var, best[variable]));
      if (slope.sign >= 0) keep(store.at_least(-var, -best[variable]));
    }
  }
}

}  // namespace

SubsolverFactory lns(Neighbourhood kind) {
  return {&LearningEngine::kKind,
          [](const Context& context) { return LearningEngine::of(context).strategy_cost(); },
          [kind](const Context& context) {
            auto search = std::make_unique<Lns>(context, kind);
            return search->fits() ? std::move(search) : nullptr;
          }};
}

}  // namespace btlang
