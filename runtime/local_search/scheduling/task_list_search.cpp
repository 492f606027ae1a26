#include <algorithm>

#include "runtime/local_search/cooling.hpp"
#include "runtime/local_search/move_mix.hpp"
#include "runtime/local_search/remainder.hpp"
#include "runtime/local_search/scheduling/searches.hpp"
#include "runtime/local_search/scheduling/serial_scheduler.hpp"

namespace btlang::local {
namespace {

constexpr double kHotShare = 0.25;
constexpr double kColdShare = 0.005;
constexpr std::uint64_t kMovesBetweenWeighings = 64;
constexpr std::uint64_t kMovesBetweenAdaptations = 32 * kMovesBetweenWeighings;

std::vector<Remainder::Role> roles_of(const SchedulingProblem& problem, std::size_t count) {
  std::vector<Remainder::Role> roles(count);
  for (const ScheduledTask& task : problem.tasks) {
    if (task.start != kNone) roles[task.start] = Remainder::Role::Decided;
    if (task.mode_variable != kNone) roles[task.mode_variable] = Remainder::Role::Read;
  }
  return roles;
}

class TaskListSearch final : public LocalSearch {
 public:
  TaskListSearch(Tabulator& tabulator, const SchedulingProblem& problem, std::uint64_t seed)
      : model_(&tabulator.model()),
        problem_(&problem),
        random_(seed),
        scheduler_(*model_, problem),
        remainder_(tabulator, problem.constraints, linear_form(model_->terms, model_->objective),
                   roles_of(problem, model_->domains.size())),
        mix_(remainder_.free_variables().empty() ? 2 : 4),
        cooling_({std::max<std::size_t>(problem.tasks.size() / 2, 30), kHotShare, kColdShare}),
        modes_(problem.tasks.size()),
        places_(problem.tasks.size()) {
    std::ranges::copy_if(problem.order, std::back_inserter(trial_),
                         [&](TaskId task) { return problem.tasks[task].start != kNone; });
    try_list();
    keep();
  }

  [[nodiscard]] Work work() const override { return work_ + scheduler_.work() + remainder_.network().work(); }

  // On machines alone, a makespan is better served by its critical path.
  [[nodiscard]] double promise() const override {
    return problem_->makespan && problem_->capacities.empty() && problem_->constraints.empty() ? 0.25 : 1;
  }

  void run(Work until) override {
    while (work() < until) {
      const std::size_t index = mix_.draw(random_);
      const Work before = work();
      work_ += 30;
      if (!make_move(static_cast<Move>(index))) continue;
      const Int objective = remainder_.network().objective();
      const double change = try_list();
      if (cooling_.is_sampling()) {
        cooling_.sample(static_cast<double>(remainder_.network().objective() - objective));
        remainder_.price().start(cooling_.temperature());
        first_weight_ = lateness_weight_ = cooling_.temperature();
      }
      const bool is_kept = change <= (cooling_.is_sampling() ? 0 : cooling_.threshold(random_));
      is_kept ? keep() : remainder_.network().undo();
      mix_.note(index, work() - before, is_kept ? change : 0);
      if (!cooling_.is_sampling()) adapt(is_kept ? change : 0);
    }
  }

  void adopt(std::span<const Int> values, Int objective) override {
    best_objective_ = objective;
    best_values_.assign(values.begin(), values.end());
  }

  void write_best(std::span<Int> values) override { std::ranges::copy(best_values_, values.begin()); }

 private:
  enum class Move : std::uint8_t { Shift, Swap, ChangeMode, ChangeModeAndShift };

  // The places between which a task may stand.
  [[nodiscard]] std::pair<std::size_t, std::size_t> window_of(TaskId task) const {
    std::pair<std::size_t, std::size_t> window{0, list_.size() - 1};
    for (const Precedence* const precedence : scheduler_.before(task))
      window.first = std::max(window.first, places_[precedence->before] + 1);
    for (const Precedence* const precedence : scheduler_.after(task))
      window.second = std::min(window.second, places_[precedence->after] - 1);
    return window;
  }

  bool reorder(TaskId task, bool swaps) {
    const std::size_t from = places_[task];
    const auto [first, last] = window_of(task);
    const std::size_t to = first + random_.below(last - first + 1);
    if (swaps) {
      const auto other = window_of(list_[to]);
      std::swap(trial_[from], trial_[to]);
      return from != to && other.first <= from && from <= other.second;
    }
    const auto at = [&](std::size_t place) { return trial_.begin() + static_cast<std::ptrdiff_t>(place); };
    std::rotate(at(std::min(from, to)), at(from < to ? from + 1 : from), at(std::max(from, to) + 1));
    return from != to;
  }

  bool make_move(Move move) {
    trial_ = list_;
    if (move == Move::Shift || move == Move::Swap) return reorder(random_.among(list_), move == Move::Swap);
    const VariableId changed = remainder_.change_free_variables(random_);
    if (move == Move::ChangeMode) return true;
    const auto owner =
        std::ranges::find(list_, changed, [&](TaskId task) { return problem_->tasks[task].mode_variable; });
    reorder(owner != list_.end() ? *owner : random_.among(list_), false);
    return true;
  }

  // Schedules the trial list, and gives the change in cost.
  double try_list() {
    Network& network = remainder_.network();
    for (TaskId id = 0; const ScheduledTask& task : problem_->tasks)
      modes_[id++] = task.mode_variable == kNone ? 0 : task.mode_with(network.value(task.mode_variable));
    scheduler_.schedule(trial_, modes_);
    if (scheduler_.can_justify()) scheduler_.justify(trial_, modes_);
    trial_lateness_ = 0;
    for (TaskId id = 0; id < modes_.size(); ++id) {
      const ScheduledTask& task = problem_->tasks[id];
      const Int start = scheduler_.start(id);
      trial_lateness_ += std::max<Int>(start - task.modes[modes_[id]].starts.max, 0);
      if (task.start != kNone) network.assign(task.start, std::min(start, model_->domains[task.start].max()));
    }
    work_ += 8 * modes_.size();
    return remainder_.settle() + (lateness_weight_ * static_cast<double>(trial_lateness_ - lateness_));
  }

  void keep() {
    remainder_.commit();
    lateness_ = trial_lateness_;
    list_ = trial_;
    for (std::size_t at = 0; at < list_.size(); ++at) places_[list_[at]] = at;
    const Network& network = remainder_.network();
    if (lateness_ > 0 || !remainder_.holds() || !beats_best(network.objective())) return;
    best_objective_ = network.objective();
    best_values_.resize(model_->domains.size());
    for (VariableId variable = 0; variable < best_values_.size(); ++variable)
      best_values_[variable] = network.value(variable);
  }

  void adapt(double change) {
    constexpr double kWidestRange = 1e4;
    cooling_.note_accepted(change);
    remainder_.tick(cooling_.is_ending());
    if (++moves_made_ % kMovesBetweenWeighings == 0)
      lateness_weight_ = std::clamp(lateness_weight_ * (lateness_ == 0 ? 0.98 : 1.02),
                                    first_weight_ / kWidestRange, first_weight_ * kWidestRange);
    if (moves_made_ % kMovesBetweenAdaptations == 0) mix_.adapt();
    if (cooling_.tick() != Cooling::Event::Reheated || !best_objective_) return;
    trial_.clear();
    std::ranges::copy_if(problem_->order, std::back_inserter(trial_),
                         [&](TaskId task) { return problem_->tasks[task].start != kNone; });
    std::ranges::stable_sort(trial_, {},
                             [&](TaskId task) { return best_values_[problem_->tasks[task].start]; });
    remainder_.assign(best_values_);
    try_list();
    keep();
  }

  const LocalModel* model_;
  const SchedulingProblem* problem_;
  Random random_;
  SerialScheduler scheduler_;
  Remainder remainder_;
  MoveMix mix_;
  Cooling cooling_;
  std::vector<std::uint32_t> modes_;
  std::vector<TaskId> list_;
  std::vector<TaskId> trial_;
  std::vector<std::size_t> places_;
  Int lateness_ = 0;  // By how much tasks start after their latest.
  Int trial_lateness_ = 0;
  double lateness_weight_ = 1;
  double first_weight_ = 1;
  std::vector<Int> best_values_;
  std::uint64_t moves_made_ = 0;
  Work work_ = 0;
};

}  // namespace

std::unique_ptr<LocalSearch> make_task_list_search(Tabulator& tabulator, const SchedulingProblem& problem,
                                                   std::uint64_t seed) {
  if (std::ranges::all_of(problem.tasks, [](const ScheduledTask& task) { return task.start == kNone; }))
    return nullptr;
  return std::make_unique<TaskListSearch>(tabulator, problem, seed);
}

}  // namespace btlang::local
