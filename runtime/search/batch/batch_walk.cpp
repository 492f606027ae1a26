#include "runtime/search/batch/batch_walk.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/search/batch/plan.hpp"

namespace btlang {
namespace {

using namespace batch;

constexpr Work kWorkToPlanPerVariable = 15'000;
constexpr Work kWorkToPlanPerTerm = 1000;

class BatchWalk final : public Walk {
 public:
  BatchWalk(const Problem& problem, std::shared_ptr<Rules> rules, InstructionSet set)
      : problem_(&problem),
        rules_(std::move(rules)),
        set_(set),
        stack_(set),
        values_(problem.model->variables.size() + problem.objectives.size()) {}

  void start(const Job& job, std::span<const Range> cube) override {
    job_ = &job;
    set_limits(*rules_, job.limits);
    std::vector<Domain> domains;
    for (std::size_t variable = 0; variable < solution().size(); ++variable)
      domains.push_back(problem_->variables[variable].domain);
    for (const Clue clue : job.clues) domains[clue.variable].intersect({clue.value, clue.value});
    for (const Range range : cube) domains[range.variable].intersect({range.min, range.max});
    const bool has_values = std::ranges::none_of(domains, &Domain::empty);
    take_plan(has_values ? best_plan(*rules_, domains, job.counting, stack_, work_to_charge_) : nullptr,
              job.counting);
    if (plan_) stack_.add_root();
  }

  Outcome run(Tally& tally, Work until) override {
    tally.work += std::exchange(work_to_charge_, 0);
    const std::size_t last = plan_->work_below.size() - 1;
    while (true) {
      while (stack_.nodes(last) != 0) {
        if (take_solution(tally)) return Outcome::Found;
      }
      if (!find_level()) return Outcome::Exhausted;
      if (tally.work >= until) return Outcome::Paused;
      stack_.run_round(level_, tally);
      if (counting_) {
        tally.solutions += stack_.nodes(last);
        stack_.keep_first(last, 0);
      }
    }
  }

  [[nodiscard]] std::span<const Int> solution() const override {
    return std::span(values_).first(problem_->model->variables.size());
  }

  [[nodiscard]] double share_left() const override {
    double work = 0;
    for (std::size_t level = 0; level < plan_->work_below.size(); ++level) work += work_at(level);
    return std::min(work / plan_->work_below[0], 1.0);
  }

  [[nodiscard]] std::optional<double> expected_work() const override {
    return plan_ ? plan_->work_below[0] : std::numeric_limits<double>::infinity();
  }

  [[nodiscard]] std::unique_ptr<Walk> twin() const override {
    return std::make_unique<BatchWalk>(*problem_, rules_, set_);
  }

  bool hand_over(Walk& twin) override {
    std::size_t richest = 0;
    for (std::size_t level = 1; level + 1 < plan_->work_below.size(); ++level) {
      if (stack_.nodes(level) > 1 && (richest == 0 || work_at(level) > work_at(richest))) richest = level;
    }
    auto& taker = static_cast<BatchWalk&>(twin);
    taker.job_ = job_;
    taker.take_plan(plan_, counting_);
    if (!stack_.share(richest, taker.stack_)) return false;
    taker.level_ = richest;
    return true;
  }

 private:
  // The limits may have fallen since the plan was made.
  bool take_solution(Tally& tally) {
    tally.work += values_.size();
    stack_.take_solution(values_);
    const std::span<const Int> objectives = std::span(values_).subspan(solution().size());
    if (!std::ranges::equal(objectives, job_->limits, std::less_equal<>())) return false;
    ++tally.solutions;
    return true;
  }

  void take_plan(std::shared_ptr<const Plan> plan, bool counting) {
    plan_ = std::move(plan);
    counting_ = counting;
    level_ = 0;
    if (plan_) stack_.lay_out(plan_->program);
  }

  [[nodiscard]] double work_at(std::size_t level) const {
    return stack_.nodes_left(level) * plan_->work_below[level];
  }

  // The deepest with a batch, or enough nodes for one. Failing that, the highest with any, to fill those
  // below.
  bool find_level() {
    for (std::size_t level = level_ + 2; level-- > 0;) {
      if (!stack_.has_batch(level) && stack_.nodes(level) < kBatch) continue;
      level_ = level;
      return true;
    }
    for (std::size_t level = 0; level < plan_->work_below.size(); ++level) {
      if (stack_.nodes(level) == 0) continue;
      level_ = level;
      return true;
    }
    return false;
  }

  const Problem* problem_;
  std::shared_ptr<Rules> rules_;  // Twins never read the limits.
  InstructionSet set_;
  std::shared_ptr<const Plan> plan_;
  NodeStack stack_;
  std::size_t level_ = 0;  // That of the last round. No level below the next one has a batch.
  bool counting_ = false;
  Work work_to_charge_ = 0;
  const Job* job_ = nullptr;
  std::vector<Int> values_;  // The solution, and then its objectives.
};

}  // namespace

std::optional<Work> work_to_plan_batches(const Problem& problem) {
  const Model& model = *problem.model;
  if (!is_small(model)) return std::nullopt;
  return kWorkToPlanPerVariable * model.variables.size() + kWorkToPlanPerTerm * model.terms.size();
}

std::unique_ptr<Walk> make_batch_walk(const Problem& problem, InstructionSet set) {
  std::optional<Rules> rules = rules_of(*problem.model, *problem.structure);
  if (!rules) return nullptr;
  return std::make_unique<BatchWalk>(problem, std::make_shared<Rules>(std::move(*rules)), set);
}

}  // namespace btlang
