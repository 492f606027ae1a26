#include "runtime/search/pool.hpp"

#include <algorithm>
#include <cassert>
#include <stdexcept>

#include "runtime/search/clause_exchange.hpp"

namespace btlang {

Pool::Pool(const SearchTask& task, GoalDriver& driver, SolutionChecker& checker, StopFlag& stop)
    : task_(&task), driver_(&driver), checker_(&checker), stop_(&stop) {
  if (task.purpose != Purpose::Optimise) return;
  const Interval possible = task.model.terms.bounds(task.model.objectives[task.rank()]);
  bound_ = std::min(as_minimised(possible.min), as_minimised(possible.max));
  if (const auto& best = driver.best()) {
    objective_ = as_minimised(best->objectives[task.rank()]);
    version_ = 1;
  }
  publish_bound();
}

Pool::~Pool() = default;

void Pool::offer(Subsolver& finder, std::span<const Int> values) {
  if (!propose(finder, values)) throw std::logic_error("the search gave a solution that the model rejects");
}

bool Pool::propose(Subsolver& finder, std::span<const Int> values) {
  const auto lock = guard();
  if (is_settled_) return true;
  // Presolve only adds variables after the Model's own.
  values = values.first(task_->model.variables.size());
  if (!checker_->accepts(values, task_->clues)) return false;
  take(finder, {values, checker_->objectives(), {}});
  return true;
}

void Pool::take(Subsolver& finder, const Solution& solution) {
  for (std::size_t rank = 0; rank < task_->optima.size(); ++rank) {
    if (as_minimised(solution.objectives[rank]) > task_->optima[rank]) return;
  }
  if (task_->purpose == Purpose::Optimise) return improve(finder, solution);
  ++finder.contribution.solutions;
  if (task_->purpose == Purpose::Count ||
      (task_->purpose == Purpose::List && !is_new(finder, solution.values)))
    return;
  if (!driver_->show(solution)) settle();
}

void Pool::improve(Subsolver& finder, const Solution& solution) {
  const Int objective = as_minimised(solution.objectives[task_->rank()]);
  if (version_ != 0 && objective >= objective_) return;
  assert(objective >= bound_ || task_->request.shard.count > 1);
  driver_->improve(solution);
  finder.contribution.improvement +=
      version_ == 0 ? 1 : static_cast<double>(objective_) - static_cast<double>(objective);
  objective_ = objective;
  ++version_;
  ++finder.contribution.solutions;
  ++finder.contribution.gains;
  publish_bound();
}

void Pool::raise_bound(Subsolver& prover, Int bound) {
  assert(task_->purpose == Purpose::Optimise);
  if (bound <= bound_) return;
  const auto lock = guard();
  if (bound <= bound_ || is_settled_) return;
  bound_ = bound;
  ++prover.contribution.bounds;
  publish_bound();
  prover.contribution.has_proved = is_settled_;
}

void Pool::publish_bound() {
  if (version_ != 0 && bound_ >= objective_) settle();
  driver_->set_bound(as_minimised(std::min<Int>(bound_, objective_)), task_->rank());
}

void Pool::raise_count(const mpz_class& count) {
  const auto lock = guard();
  if (count > driver_->count()) driver_->count() = count;
}

bool Pool::refresh(Incumbent& copy) {
  if (!is_newer_than(copy)) return false;
  const auto lock = guard();
  copy.values = driver_->best().value().values;
  copy.objective = objective_;
  copy.version = version_;
  return true;
}

bool Pool::is_new(const Subsolver& finder, std::span<const Int> values) {
  if (has_one_lister_ && listed_.empty()) return true;
  std::vector<Int> decisions(values.begin(), values.end());
  for (std::size_t variable = 0; variable < decisions.size(); ++variable) {
    if (task_->model.variables[variable].helper) decisions[variable] = 0;
  }
  if (has_one_lister_) return listed_.erase(decisions) == 0;
  std::vector<const void*>& finders = listed_[std::move(decisions)];
  finders.push_back(finder.enumeration());
  return finders.size() == 1;
}

bool Pool::is_full() const {
  return listed_.size() * task_->model.variables.size() >= task_->parameters.most_values_remembered;
}

void Pool::leave_listing_to(const void* enumeration) {
  assert(!has_one_lister_ && task_->purpose == Purpose::List);
  has_one_lister_ = true;
  std::erase_if(listed_,
                [&](const auto& listed) { return std::ranges::count(listed.second, enumeration) != 0; });
}

void Pool::share_between_threads() { clauses_ = std::make_unique<ClauseExchange>(); }

Work Pool::spend(Work work, const Statistics& statistics, std::optional<double> share_done) {
  const auto lock = guard();
  driver_->statistics() += statistics;
  driver_->spend(work);
  if (!is_settled_) driver_->check_in(share_done);
  return driver_->work_left();
}

void Pool::exhaust(Subsolver* prover) {
  const auto lock = guard();
  if (is_settled_) return;
  if (prover != nullptr) prover->contribution.has_proved = true;
  if (task_->purpose == Purpose::Optimise && version_ != 0) {
    bound_ = objective_.load();
    publish_bound();
  }
  settle();
}

void Pool::settle() {
  is_settled_ = true;
  stop();
}

}  // namespace btlang
