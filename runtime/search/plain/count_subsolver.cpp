#include "runtime/search/plain/count_subsolver.hpp"

#include <cmath>

#include "runtime/search/plain/plain_engine.hpp"
#include "runtime/search/pool.hpp"

namespace btlang {
namespace {

constexpr Work kWorkBeforeThreads = 2 * kMillisecondOfWork;
constexpr Work kWorkBetweenStopChecks = 4 * kMillisecondOfWork;

Work preparation(const Problem& problem) {
  constexpr Work kPerVariable = 800;
  constexpr Work kPerConstraint = 400;
  return 50'000 + kPerVariable * problem.variables.size() +
         kPerConstraint * (problem.primitives.size() + problem.differs.size() + problem.clauses.size());
}

class CountSubsolver final : public Subsolver {
 public:
  explicit CountSubsolver(const Context& context)
      : pool_(&context.pool),
        engine_(&PlainEngine::of(context)),
        count_(&engine_->cached_count()),
        is_eager_(context.task.parameters.eager) {
    count_->begin(engine_->job(), engine_->cubes());
  }

  Slice run(Work budget) override {
    constexpr double kHuge = 1e300;
    const Statistics before = count_->statistics();
    const bool with_threads = is_eager_ || (work_ > kWorkBeforeThreads && promise() > 1);
    Work work = 0;
    while (work < budget && !count_->is_finished() && !engine_->job().stopped())
      work += count_->run(std::min(budget - work, kWorkBetweenStopChecks), with_threads);
    engine_->progress().cached_work = work_ += work;
    const mpz_class count = count_->count();
    pool_->raise_count(count);
    contribution.solutions = count > kHuge ? kHuge : count.get_d();
    leaves_ = count_->first() != nullptr ? count_->first()->leaves() : 0;
    const Statistics after = count_->statistics();
    return {work,
            count_->is_finished() ? Slice::End::Exhausted : Slice::End::Paused,
            {after.nodes - before.nodes, after.failures - before.failures}};
  }

  // A cache that pays does so more and more, and may have to fill a long way before it shows. So at first it
  // gets more than it has earned, and also where the constraints leave far fewer subproblems than leaves.
  [[nodiscard]] double promise() const override {
    constexpr double kMost = 64;
    constexpr double kWorkPerSubproblem = 5000;
    const PlainEngine::Progress& walks = engine_->progress();
    const auto walks_work = static_cast<double>(walks.total.work + 1);
    const double for_being_new = static_cast<double>(preparation(engine_->problem())) / walks_work;
    if (count_->first() == nullptr) return std::min(for_being_new, kMost);
    const double for_its_shape = walks_work / std::max(walks.share_done, 1e-12) /
                                 (count_->first()->subproblems() * kWorkPerSubproblem);
    const double for_its_pace =
        std::pow(progress_beside(walks.total) * walks_work / static_cast<double>(work_) / 2, 3);
    return std::min(std::max({for_being_new, std::min(for_its_shape, 1.0), for_its_pace}), kMost);
  }

  [[nodiscard]] std::optional<double> share_done() const override {
    return count_->first() != nullptr ? std::optional(count_->first()->share_done()) : std::nullopt;
  }

 private:
  // How many times further it has come. Solutions are the true measure, but may be rare.
  [[nodiscard]] double progress_beside(const Tally& walks) const {
    constexpr double kFewSolutions = 8;
    constexpr double kMoreLeavesInFixedOrder = 8;
    const double solutions = static_cast<double>(walks.solutions) + kFewSolutions;
    const double leaves = solutions + static_cast<double>(walks.failures);
    return std::max(contribution.solutions / solutions, leaves_ / leaves / kMoreLeavesInFixedOrder);
  }

  Pool* pool_;
  PlainEngine* engine_;
  ParallelCount* count_;
  bool is_eager_;
  Work work_ = 1;
  double leaves_ = 0;
};

}  // namespace

SubsolverFactory cached_count() {
  return {&PlainEngine::kKind,
          [](const Context& context) { return SetupCost{preparation(PlainEngine::of(context).problem())}; },
          make_subsolver<CountSubsolver>};
}

}  // namespace btlang
