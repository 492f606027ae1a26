#include "runtime/trace/step_run.hpp"

#include <algorithm>

namespace btlang::trace {

Answer StepRun::answer(const std::function<void()>& search) {
  return driver_->run([&] {
    if (request().shard.index == 0) search();
    if (!driver_->best() || request().goal == Goal::One) return driver_->show_best();
    is_improving_ = false;
    search();
  });
}

Interval StepRun::useful_objectives() const {
  if (!driver_->best()) return {-kMaxMagnitude, kMaxMagnitude};
  const Int best = driver_->best()->objectives[0];
  const Int margin = is_improving_ && driver_->best()->objectives.size() == 1 ? 1 : 0;
  return maximizes_ ? Interval{best + margin, kMaxMagnitude} : Interval{-kMaxMagnitude, best - margin};
}

bool StepRun::wants(std::span<const Int> objectives) const {
  if (!driver_->best()) return true;
  if (!is_improving_) return std::ranges::equal(objectives, driver_->best()->objectives);
  return maximizes_ ? std::ranges::lexicographical_compare(driver_->best()->objectives, objectives)
                    : std::ranges::lexicographical_compare(objectives, driver_->best()->objectives);
}

std::uint64_t StepRun::take(const Step& step) {
  constexpr Work kWorkPerStep = 100;
  constexpr std::uint64_t kStepsBetweenChecks = 256;
  throw_if_raised(request().stop);
  if (*observer_ && !(*observer_)(step)) throw Stopped{};
  if (step.kind == Step::Kind::Backtrack || step.kind == Step::Kind::Solution) return step.parent;
  driver_->statistics().nodes += step.kind == Step::Kind::Start ? 0 : 1;
  driver_->statistics().failures += step.rejection ? 1 : 0;
  driver_->spend(kWorkPerStep);
  if (next_number_ % kStepsBetweenChecks == 0) driver_->check_in();
  return next_number_++;
}

bool StepRun::found(const Solution& solution, std::uint32_t depth, std::uint64_t parent) {
  Step step;
  step.kind = Step::Kind::Solution;
  step.depth = depth;
  step.parent = parent;
  step.objectives = solution.objectives;
  take(step);
  if (!is_improving_) return driver_->show(solution);
  driver_->improve(solution);
  return true;
}

}  // namespace btlang::trace
