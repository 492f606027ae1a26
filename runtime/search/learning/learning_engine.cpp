#include "runtime/search/learning/learning_engine.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <utility>

#include "runtime/search/learning/core_guided.hpp"
#include "runtime/search/learning/lns.hpp"
#include "runtime/search/learning/lp_search.hpp"
#include "runtime/search/learning/objective_probing.hpp"
#include "runtime/search/learning/restarts.hpp"
#include "runtime/search/learning/wandering.hpp"

namespace btlang {
namespace {

// The weights of the tactics beside that of Activity, which is 1.
struct Temperament {
  double stated;
  double fail_first;
  double greed;
  double record;
  double zeal;          // For neighbourhoods and cores.
  std::uint64_t haste;  // In restarting.
};

// The all-rounder, and an explorer for further threads.
constexpr std::array<Temperament, 2> kTemperaments{{{0.25, 0.1, 0.2, 0.7, 1, 1}, {1, 0.4, 1, 2, 4, 4}}};

}  // namespace

LearningSearch::LearningSearch(const Problem& problem, LearningTuning tuning, unsigned temperament)
    : problem_(&problem), tuning_(std::move(tuning)), temperament_(temperament), structure_(problem) {}

std::vector<Fact> LearningSearch::facts_of(Var var, Int value) const {
  const TrailStore& store = learner_->store();
  if (store.keeps_values(var)) return {Fact(problem_->value_lit(View{var}, value))};
  const std::array bounds = store.bounds_at(var, value);
  return {bounds.begin(), bounds.end()};
}

void LearningSearch::begin(const Request& request, std::span<const Clue> clues) {
  request_ = &request;
  arms_.clear();
  running_ = nullptr;
  learner_.reset();
  symmetries_ = nullptr;
  has_clues_ = !clues.empty();
  const std::uint64_t seed = request.seed + (temperament_ < kTemperaments.size() ? 0 : temperament_);
  learner_ = std::make_unique<Learner>(*problem_, structure_, tuning_, seed, request.stop);
  standing_ = {};
  turned_.clear();
  just_found_ = exhausted_ = carries_on_ = false;
  for (const Clue clue : clues) {
    for (const Fact fact : facts_of(Var::at(clue.variable), clue.value)) learner_->store().impose(fact);
  }
}

void LearningSearch::minimise(std::size_t rank) {
  standing_.objective = &problem_->objectives[rank];
  learner_->guide().aim_at(*standing_.objective);
}

void LearningSearch::add_strategies() {
  using Tactic = Guide::Tactic;
  const Temperament& mix = kTemperaments[temperament_ % kTemperaments.size()];
  const std::uint64_t unit = tuning_.restart_unit;
  // The others wait until the plainest have had a chance.
  Work delay = 0;
  const auto add = [&](std::unique_ptr<Strategy> strategy) {
    arms_.push_back(
        {std::move(strategy), tuning_.hasty ? 0 : static_cast<double>(learner_->store().work() + delay)});
  };
  std::vector<const Strategy*> rivals;
  const auto add_restarts = [&](Tactic tactic, double weight, std::uint64_t length) {
    add(std::make_unique<Restarts>(*learner_, standing_, tactic, weight, length));
    rivals.push_back(arms_.back().strategy.get());
  };
  const bool stated = !problem_->phases.empty();
  if (!problem_->model->search_order.empty() && request_->order == SearchOrder::Stated)
    return add_restarts(Tactic::Stated, 1, 30 * unit);
  const bool optimising = standing_.objective != nullptr;
  add_restarts(Tactic::Activity, 1, unit / mix.haste + 1);
  if (stated) add_restarts(Tactic::Stated, mix.stated, unit);
  add_restarts(Tactic::FailFirst, mix.fail_first / (optimising ? 2 : 1), unit);
  optimising ? add_restarts(Tactic::Greed, mix.greed, unit)
             : add_restarts(Tactic::Record, mix.record, unit / 2 + 1);

  delay = (optimising ? 1 : 5) * (kMillisecondOfWork + 20 * structure_.uses.size());
  auto owned = std::make_unique<RelaxedSearch>(*learner_, standing_, std::move(rivals));
  const RelaxedSearch& relaxed = *owned;
  add(std::move(owned));
  if (optimising) {
    add(std::make_unique<Neighbourhoods>(*learner_, structure_, standing_, relaxed,
                                         request_->seed + temperament_, mix.zeal));
    add(std::make_unique<Probing>(*learner_, standing_));
    add(std::make_unique<Cores>(*learner_, standing_, mix.zeal));
  }
  if (optimising ? standing_.objective == problem_->objectives.data() : !is_listing())
    add(std::make_unique<Wandering>(*learner_, standing_, request_->seed + temperament_, request_->stop));
  if (is_listing() || has_clues_) return;
  delay = 10 * kMillisecondOfWork + 2000 * problem_->model->terms.size();
  auto breaking = std::make_unique<SymmetryBreaking>(*learner_, structure_);
  symmetries_ = breaking.get();
  add(std::move(breaking));
  if (tuning_.hasty) arms_.back().turn = std::numeric_limits<double>::lowest();
}

void LearningSearch::demand(std::size_t rank, Int limit) {
  const Objective& objective = problem_->objectives[rank];
  if (&objective == standing_.objective) standing_.limit = limit;
  if (std::exchange(carries_on_, false))
    return learner_->narrow_enclosure(Fact::at_most(objective.value, limit));
  if (running_ != nullptr) end_episode(Verdict::Tired);
  learner_->return_to_root();
  learner_->store().impose(Fact::at_most(objective.value, limit));
  turned_.clear();
  just_found_ = false;
}

// The variables that compiling added get their values from a short search under the suggested ones.
void LearningSearch::suggest(std::span<const Int> values) {
  if (running_ != nullptr) end_episode(Verdict::Tired);
  std::vector<Fact> facts;
  for (std::size_t index = 0; index < values.size(); ++index) {
    std::ranges::copy(facts_of(Var::at(index), values[index]), std::back_inserter(facts));
  }
  learner_->guide().use(Guide::Tactic::Activity);
  learner_->enclose(facts);
  if (learner_->search(learner_->statistics().failures + tuning_.restart_unit, UINT64_MAX) == Verdict::Solved)
    keep_solution();
  learner_->return_to_root();
}

Int LearningSearch::bound() const {
  const View value = standing_.objective->value;
  return learner_->store().root_lower(value.var) + value.offset;
}

std::span<const Int> LearningSearch::solution() const {
  return std::span(solution_).first(problem_->model->variables.size());
}

void LearningSearch::start_episode() {
  if (arms_.empty()) add_strategies();
  if (learner_->store().bytes() > request_->memory_limit) throw std::bad_alloc();
  for (Arm& arm : arms_) {
    if (arm.strategy->weight() > 0 && (running_ == nullptr || arm.turn < running_->turn)) running_ = &arm;
  }
  // One that could not run has no turns to make up for.
  for (Arm& arm : arms_) arm.turn = std::max(arm.turn, running_->turn);
  before_episode_ = total_yield();
  if (const auto guard = symmetry_guard(); guard && running_->strategy->seeks_proof())
    learner_->assume(*guard);
  const Allowance allowance = running_->strategy->start();
  failure_limit_ = learner_->statistics().failures + allowance.conflicts;
  episode_end_ = learner_->store().work() + allowance.work;
}

Yield LearningSearch::total_yield() const {
  return {static_cast<double>(learner_->store().work()), static_cast<double>(learner_->statistics().failures),
          static_cast<double>(learner_->glue_learned())};
}

void LearningSearch::end_episode(Verdict verdict) {
  Arm& arm = *std::exchange(running_, nullptr);
  arm.strategy->finish(verdict);
  const Yield now = total_yield();
  const Yield episode{now.work - before_episode_.work, now.conflicts - before_episode_.conflicts,
                      now.glue - before_episode_.glue};
  arm.strategy->add_yield(episode);
  arm.turn += (episode.work + 1) / std::max(arm.strategy->weight(), 0.01);
  learner_->consult(nullptr);
  carries_on_ = false;
  if (!is_listing()) {
    learner_->return_to_root();
    if (const auto guard = symmetry_guard(); guard && learner_->store().holds(~*guard))
      learner_->store().impose(Fact(kFalseLit));
    if (standing_.limit)
      learner_->store().impose(Fact::at_most(standing_.objective->value, *standing_.limit));
  }
  learner_->restart();
}

void LearningSearch::keep_solution() {
  solution_.resize(problem_->variables.size());
  for (std::size_t index = 0; index < solution_.size(); ++index)
    solution_[index] = learner_->store().range(Var::at(index)).min;
  learner_->store().spend(4 * solution_.size());
  if (standing_.objective == nullptr) return;
  standing_.best = solution_;
  learner_->guide().follow(solution_);
}

Outcome LearningSearch::resume(Work until) {
  if (std::exchange(just_found_, false)) {
    extend_path();
    exhausted_ = !turn_aside();
  }

  while (!exhausted_) {
    if (running_ == nullptr) start_episode();
    Verdict verdict = learner_->search(failure_limit_, std::min(until, episode_end_));
    if (verdict == Verdict::Paused && learner_->store().work() >= episode_end_) verdict = Verdict::Tired;
    if (verdict == Verdict::Paused) return Outcome::Paused;
    if (verdict == Verdict::Solved) keep_solution();
    carries_on_ = verdict == Verdict::Solved && running_->strategy->carry_on();
    if (!carries_on_ && (!is_listing() || verdict == Verdict::Tired)) end_episode(verdict);
    exhausted_ = learner_->store().impossible();
    if (verdict == Verdict::Solved) {
      just_found_ = is_listing();
      return Outcome::Found;
    }
    if (verdict != Verdict::Refuted || !is_listing() || exhausted_) continue;
    turned_.resize(learner_->failed_assumption() + 1);
    exhausted_ = !turn_aside();
  }
  return Outcome::Exhausted;
}

// Adds assumptions until they allow the solution just found and no other.
void LearningSearch::extend_path() {
  learner_->undo_decisions();
  for (std::size_t index = 0; index < problem_->model->variables.size(); ++index) {
    const Interval range = learner_->store().range(Var::at(index));
    if (problem_->variables[index].role != Role::Decision || range.min == range.max) continue;
    for (const Fact fact : facts_of(Var::at(index), solution_[index])) {
      if (learner_->store().holds(fact)) continue;
      learner_->assume_now(fact);
      turned_.push_back(false);
    }
  }
}

// Nothing is left under the assumptions, so negates the last whose other side is still to do.
bool LearningSearch::turn_aside() {
  while (!turned_.empty() && turned_.back()) turned_.pop_back();
  if (turned_.empty()) return false;
  const std::size_t last = turned_.size() - 1;
  const Fact done = learner_->assumptions()[last];
  learner_->retract_from(last);
  learner_->assume(~done);
  turned_.back() = true;
  return true;
}

}  // namespace btlang
