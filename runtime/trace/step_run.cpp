#include "runtime/trace/step_run.hpp"

#include <algorithm>

#include "runtime/goals.hpp"
#include "runtime/model/gmp_word.hpp"

namespace btlang::trace {
namespace {

constexpr std::uint64_t kStepsBetweenLooks = 256;
constexpr std::chrono::milliseconds kProgressInterval{100};

}  // namespace

StepRun::StepRun(const Request& request, bool optimises, bool maximizes, Listener& listener,
                 const StepObserver& observer)
    : request_(&request),
      optimises_(optimises),
      maximizes_(maximizes),
      is_improving_(optimises),
      listener_(&listener),
      observer_(&observer) {}

Answer StepRun::answer(const std::function<void()>& search) {
  try {
    if (request_->shard.index == 0 && solutions_wanted(*request_) > 0) search();
    if (best_ && request_->goal == Goal::One) {
      show_best();
    } else if (best_) {
      is_improving_ = false;
      search();
    }
  } catch (const Stopped&) {
    if (best_ && answer_.count == 0 && request_->goal != Goal::Count) show_best();
    return answer_;
  }
  conclude(answer_, *request_, optimises_);
  return answer_;
}

void StepRun::show_best() {
  listener_->solution({best_->values, answer_.objectives, best_->moves});
  answer_.count = 1;
}

Interval StepRun::useful_objectives() const {
  if (!best_) return {-kMaxMagnitude, kMaxMagnitude};
  const Int best = answer_.objectives[0];
  const Int margin = is_improving_ && answer_.objectives.size() == 1 ? 1 : 0;
  return maximizes_ ? Interval{best + margin, kMaxMagnitude} : Interval{-kMaxMagnitude, best - margin};
}

bool StepRun::wants(std::span<const Int> objectives) const {
  if (!best_) return true;
  if (!is_improving_) return std::ranges::equal(objectives, answer_.objectives);
  return maximizes_ ? std::ranges::lexicographical_compare(answer_.objectives, objectives)
                    : std::ranges::lexicographical_compare(objectives, answer_.objectives);
}

std::uint64_t StepRun::take(const Step& step) {
  throw_if_raised(request_->stop);
  if (*observer_ && !(*observer_)(step)) throw Stopped{};
  if (step.kind == Step::Kind::Backtrack || step.kind == Step::Kind::Solution) return step.parent;
  answer_.statistics.nodes += step.kind == Step::Kind::Start ? 0 : 1;
  answer_.statistics.failures += step.rejection ? 1 : 0;
  if (next_number_ % kStepsBetweenLooks == 0) report_progress();
  return next_number_++;
}

void StepRun::report_progress() {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_progress_ < kProgressInterval) return;
  last_progress_ = now;
  Progress progress{answer_.statistics, answer_.count, {}, {}, {}};
  if (best_) progress.best = answer_.objectives[0];
  listener_->progress(progress);
}

bool StepRun::found(const Solution& solution, std::uint32_t depth, std::uint64_t parent) {
  Step step;
  step.kind = Step::Kind::Solution;
  step.depth = depth;
  step.parent = parent;
  step.objectives = solution.objectives;
  take(step);
  if (is_improving_) {
    best_ = {{solution.values.begin(), solution.values.end()},
             {solution.moves.begin(), solution.moves.end()}};
    answer_.objectives.assign(solution.objectives.begin(), solution.objectives.end());
    listener_->improvement(solution);
    return true;
  }
  if (request_->goal != Goal::Count) listener_->solution(solution);
  return ++answer_.count < gmp_word(solutions_wanted(*request_));
}

void StepRun::uses_memory(std::size_t bytes) {
  answer_.out_of_memory = bytes > request_->memory_limit;
  if (answer_.out_of_memory) throw Stopped{};
}

}  // namespace btlang::trace
