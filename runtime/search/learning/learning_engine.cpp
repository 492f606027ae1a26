#include "runtime/search/learning/learning_engine.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "runtime/model/gmp_word.hpp"
#include "runtime/search/compiled_forms.hpp"

namespace btlang {

Strategy::Strategy(const Context& context)
    : engine_(&LearningEngine::of(context)), cdcl_(&engine_->cdcl()), state_(&engine_->state()) {}

Slice Strategy::run(Work budget) { return engine_->run(*this, budget); }

const EngineKind LearningEngine::kKind{.make = make_engine<LearningEngine>, .per_thread = true};

SetupCost LearningEngine::cost() { return forms_->cost(Form::Learning); }

SetupCost LearningEngine::strategy_cost() const {
  constexpr Work kWorkPerUse = 20;
  return {(task_->purpose == Purpose::Optimise ? 1 : 5) *
          (kMillisecondOfWork + kWorkPerUse * structure_->uses.size())};
}

std::vector<Fact> LearningEngine::facts_of(Var var, Int value) const {
  const TrailStore& store = cdcl_->store();
  if (store.keeps_values(var)) return {Fact(problem_->value_lit(View{var}, value))};
  const std::array bounds = store.bounds_at(var, value);
  return {bounds.begin(), bounds.end()};
}

bool LearningEngine::begin(const Context& context) {
  task_ = &context.task;
  pool_ = &context.pool;
  const Request& request = task_->request;
  cdcl_.reset();
  problem_ = &forms_->get(Form::Learning, request.stop);
  if (problem_->impossible) return false;
  if (!structure_) structure_.emplace(*problem_);
  // The first two instances differ in their strategies' shares, and the others also in their random choices.
  const std::uint64_t seed = request.seed + (context.instance < 2 ? 0 : context.instance);
  cdcl_ = std::make_unique<Cdcl>(*problem_, *structure_, task_->parameters, seed, request.stop);
  state_ = {};
  incumbent_ = {};
  shared_ = {};
  solution_.clear();
  solutions_ = 0;
  running_ = nullptr;
  is_second_branch_.clear();
  TrailStore& store = cdcl_->store();
  for (const Clue clue : task_->clues) {
    for (const Fact fact : facts_of(Var::at(clue.variable), clue.value)) store.impose(fact);
  }
  for (std::size_t rank = 0; rank < task_->optima.size(); ++rank)
    store.impose(Fact::at_most(problem_->objectives[rank].value, task_->optima[rank]));
  if (task_->purpose == Purpose::Optimise) {
    state_.objective = &problem_->objectives[task_->rank()];
    cdcl_->brancher().aim_at(*state_.objective);
  }
  return true;
}

Slice LearningEngine::run(Strategy& strategy, Work budget) {
  assert(running_ == nullptr || running_ == &strategy);
  const TrailStore& store = cdcl_->store();
  const Work began = store.work();
  const Statistics before = cdcl_->statistics();
  cdcl_->share_through(pool_->clauses());
  catch_up();
  if (running_ == nullptr && !store.impossible() && strategy.promise() > 0) start_episode(strategy);
  const bool is_exhausted = running_ != nullptr ? !continue_episode(began + budget) : store.impossible();
  if (state_.objective != nullptr && !is_exhausted) {
    const View value = state_.objective->value;
    pool_->raise_bound(strategy, store.root_lower(value.var) + value.offset);
  }
  const Statistics& after = cdcl_->statistics();
  return {store.work() - began,
          is_exhausted          ? Slice::End::Exhausted
          : running_ != nullptr ? Slice::End::HoldsEngine
                                : Slice::End::Paused,
          {after.nodes - before.nodes, after.failures - before.failures, after.restarts - before.restarts}};
}

void LearningEngine::catch_up() {
  if (!pool_->refresh(incumbent_)) return;
  state_.limit = incumbent_.objective - 1;
  const Fact is_better = Fact::at_most(state_.objective->value, *state_.limit);
  const bool is_own =
      !solution_.empty() && std::equal(incumbent_.values.begin(), incumbent_.values.end(), solution_.begin());
  if (is_own && running_ != nullptr) return cdcl_->narrow_enclosure(is_better);
  if (!is_own) complete_incumbent();
  cdcl_->return_to_root();
  cdcl_->store().impose(is_better);
}

// The variables that compiling added get their values from a short search under the incumbent's. That comes
// before the limit which rules the incumbent out.
void LearningEngine::complete_incumbent() {
  const std::optional<Int> limit = std::exchange(state_.limit, std::nullopt);
  if (running_ != nullptr) end_episode(Verdict::LimitReached);
  state_.limit = limit;
  std::vector<Fact> facts;
  for (std::size_t index = 0; index < incumbent_.values.size(); ++index)
    std::ranges::copy(facts_of(Var::at(index), incumbent_.values[index]), std::back_inserter(facts));
  cdcl_->brancher().use(CdclBrancher::Rule::Vsids);
  cdcl_->enclose(facts);
  if (cdcl_->search(cdcl_->statistics().failures + task_->parameters.restart_unit, UINT64_MAX) ==
      Verdict::Solved)
    keep_solution();
}

void LearningEngine::start_episode(Strategy& strategy) {
  if (cdcl_->store().bytes() > task_->request.memory_limit) throw std::bad_alloc();
  running_ = &strategy;
  before_episode_ = total_yield();
  if (shared_.symmetry_guard && strategy.seeks_proof()) cdcl_->assume(*shared_.symmetry_guard);
  const EpisodeLimit limit = strategy.start();
  failure_limit_ = cdcl_->statistics().failures + limit.conflicts;
  episode_end_ = cdcl_->store().work() + limit.work;
}

// False once there is nothing more to find.
bool LearningEngine::continue_episode(Work until) {
  const TrailStore& store = cdcl_->store();
  const bool enumerates = task_->enumerates();
  Strategy& strategy = *running_;
  while (running_ != nullptr) {
    Verdict verdict = cdcl_->search(failure_limit_, std::min(until, episode_end_));
    if (verdict == Verdict::Paused && store.work() >= episode_end_) verdict = Verdict::LimitReached;
    if (verdict == Verdict::Paused) break;
    const bool is_solved = verdict == Verdict::Solved;
    if (is_solved) {
      keep_solution();
      pool_->offer(strategy, std::span(solution_).first(task_->model.variables.size()));
      if (task_->purpose == Purpose::Count) pool_->raise_count(gmp_word(++solutions_));
      if (pool_->is_settled()) break;
    }
    const bool goes_on =
        enumerates ? verdict != Verdict::LimitReached : is_solved && strategy.goes_on_after_solution();
    if (!goes_on) end_episode(verdict);
    if (store.impossible()) return false;
    if (is_solved) enumerates ? extend_path() : catch_up();
    if (!enumerates || verdict == Verdict::LimitReached) continue;
    if (!is_solved) is_second_branch_.resize(cdcl_->failed_assumption() + 1);
    if (!take_next_branch()) return false;
  }
  return true;
}

Yield LearningEngine::total_yield() const {
  return {static_cast<double>(cdcl_->store().work()), static_cast<double>(cdcl_->statistics().failures),
          static_cast<double>(cdcl_->glue_learned())};
}

void LearningEngine::end_episode(Verdict verdict) {
  Strategy& strategy = *std::exchange(running_, nullptr);
  strategy.finish(verdict);
  const Yield now = total_yield();
  Yield& yield = strategy.yield;
  const double kept = yield.conflicts > 1000 ? 0.9 : 1;
  yield = {kept * yield.work + now.work - before_episode_.work,
           kept * yield.conflicts + now.conflicts - before_episode_.conflicts,
           kept * yield.glue + now.glue - before_episode_.glue};
  cdcl_->consult(nullptr);
  if (!task_->enumerates()) {
    TrailStore& store = cdcl_->store();
    cdcl_->return_to_root();
    if (shared_.symmetry_guard && store.holds(~*shared_.symmetry_guard)) store.impose(Fact(kFalseLit));
    if (state_.limit) store.impose(Fact::at_most(state_.objective->value, *state_.limit));
  }
  cdcl_->restart();
}

void LearningEngine::keep_solution() {
  solution_.resize(problem_->variables.size());
  for (std::size_t index = 0; index < solution_.size(); ++index)
    solution_[index] = cdcl_->store().range(Var::at(index)).min;
  cdcl_->store().spend(4 * solution_.size());
  if (state_.objective == nullptr) return;
  state_.best = solution_;
  cdcl_->brancher().follow(solution_);
}

// Adds assumptions until they allow the solution just found and no other.
void LearningEngine::extend_path() {
  cdcl_->undo_decisions();
  for (std::size_t index = 0; index < problem_->model->variables.size(); ++index) {
    const Interval range = cdcl_->store().range(Var::at(index));
    if (problem_->variables[index].role != Role::Decision || range.min == range.max) continue;
    for (const Fact fact : facts_of(Var::at(index), solution_[index])) {
      if (cdcl_->store().holds(fact)) continue;
      cdcl_->assume_now(fact);
      is_second_branch_.push_back(false);
    }
  }
}

// Nothing is left under the assumptions, so this negates the last whose second branch is still to come.
bool LearningEngine::take_next_branch() {
  while (!is_second_branch_.empty() && is_second_branch_.back()) is_second_branch_.pop_back();
  if (is_second_branch_.empty()) return false;
  const std::size_t last = is_second_branch_.size() - 1;
  const Fact done = cdcl_->assumptions()[last];
  cdcl_->retract_from(last);
  cdcl_->assume(~done);
  is_second_branch_.back() = true;
  return true;
}

}  // namespace btlang
