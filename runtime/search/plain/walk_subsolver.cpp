#include "runtime/search/plain/walk_subsolver.hpp"

#include <cmath>

#include "runtime/model/gmp_word.hpp"
#include "runtime/search/dfs/store_walk.hpp"
#include "runtime/search/pool.hpp"
#include "runtime/search/tree/work_stealing.hpp"

namespace btlang {
namespace {

constexpr Work kWorkBeforeThreads = kMillisecondOfWork;
constexpr Work kWorkBetweenStopChecks = kMillisecondOfWork;

class WalkSubsolver final : public Subsolver {
 public:
  WalkSubsolver(const Context& context, WalkKind kind, Walk& walk)
      : task_(&context.task),
        pool_(&context.pool),
        engine_(&PlainEngine::of(context)),
        job_(&engine_->job()),
        kind_(kind),
        walk_(&walk) {}

  Slice run(Work budget) override {
    const Tally before = tally_;
    Slice::End end = Slice::End::Paused;
    while (end == Slice::End::Paused && tally_.work < before.work + budget && !job_->stopped())
      end = advance(before.work + budget);
    const Tally slice{tally_.work - before.work, tally_.nodes - before.nodes,
                      tally_.failures - before.failures};
    if (job_->counting) publish_count(slice, end);
    return {slice.work, end, {slice.nodes, slice.failures}};
  }

  [[nodiscard]] double promise() const override {
    // A batch walk does not propagate, and so is either much the fastest or hopeless.
    constexpr double kLongShot = 0.01;
    constexpr double kWithStalePlan = 0.3;
    if (kind_ == WalkKind::Dfs && engine_->progress().has_specialist) return 0;
    return kind_ != WalkKind::Batch ? 1 : has_stale_plan() ? kWithStalePlan : kLongShot;
  }

  [[nodiscard]] std::optional<double> share_done() const override {
    const double in_cube = !is_in_cube_ ? 0 : walk_->expected_work() ? share_by_forecast() : 1 - share_left();
    return (static_cast<double>(cube_) + in_cube) / static_cast<double>(engine_->cubes().size());
  }

 private:
  Slice::End advance(Work until) {
    if (const std::optional<Int> limit = pool_->limit(); limit && *limit < job_->limits[task_->rank()]) {
      job_->limits[task_->rank()] = *limit;
      ++job_->limit_version;
    }
    if (!is_in_cube_) cube_began_ = tally_.work;
    if ((!is_in_cube_ || has_stale_plan()) && !start_cube()) {
      if (cube_ == 0 && tally_.solutions == 0) return Slice::End::GaveUp;
      // A list may have been left to this subsolver by now, so it must finish somehow.
      threads_.reset();
      fallback_ = std::make_unique<StoreWalk>(engine_->problem(), task_->parameters.always_trail);
      walk_ = fallback_.get();
      start_cube();
    }
    if (!threads_ && may_use_threads()) threads_ = std::make_unique<WorkStealing>(*walk_, *job_);
    const Outcome outcome = threads_
                                ? threads_->run(tally_, until)
                                : walk_->run(tally_, std::min(until, tally_.work + kWorkBetweenStopChecks));
    if (outcome == Outcome::Found) pool_->offer(*this, threads_ ? threads_->solution() : walk_->solution());
    if (outcome != Outcome::Exhausted) return Slice::End::Paused;
    is_in_cube_ = false;
    return ++cube_ == engine_->cubes().size() ? Slice::End::Exhausted : Slice::End::Paused;
  }

  // False if the walk cannot take the cube.
  bool start_cube() {
    started_at_ = tally_.work;
    demands_seen_ = job_->limit_version;
    walk_->start(*job_, engine_->cubes()[cube_]);
    is_in_cube_ = std::isfinite(walk_->expected_work().value_or(0));
    return is_in_cube_;
  }

  // Threads hold solutions back, which a later incumbent would rule out and a stated order would not allow.
  [[nodiscard]] bool may_use_threads() const {
    const Request& request = task_->request;
    return request.threads > 1 && !job_->wants_few && !task_->model.variables.empty() &&
           (job_->counting || request.order == SearchOrder::Free) &&
           (tally_.work >= kWorkBeforeThreads || task_->parameters.eager);
  }

  // A batch walk prunes only by the limits that it was planned for, so it starts again while little is lost.
  [[nodiscard]] bool has_stale_plan() const {
    constexpr double kLeastShareLeft = 0.7;
    return is_in_cube_ && walk_->expected_work() && demands_seen_ != job_->limit_version &&
           share_left() >= kLeastShareLeft;
  }

  [[nodiscard]] double share_left() const {
    return std::min(threads_ ? threads_->share_left() : walk_->share_left(), 1.0);
  }

  // A forecast counts as much as having seen a twentieth of the tree. Its sample can miss a whole region, so
  // the further a walk runs past it, the less it is believed.
  [[nodiscard]] double share_by_forecast() const {
    constexpr double kShareOfForecast = 0.05;
    constexpr double kOverrunForgiven = 4;
    const double forecast = walk_->expected_work().value_or(0);
    const double left = share_left();
    const auto spent = static_cast<double>(tally_.work - started_at_);
    const double work_left =
        std::max(left * (spent + kShareOfForecast * forecast) / (1 - left + kShareOfForecast),
                 spent * (spent / (forecast + kMillisecondOfWork) - kOverrunForgiven));
    const auto in_cube = static_cast<double>(tally_.work - cube_began_ + 1);
    return in_cube / (in_cube + work_left);
  }

  void publish_count(const Tally& slice, Slice::End end) {
    contribution.solutions = static_cast<double>(tally_.solutions);
    pool_->raise_count(gmp_word(tally_.solutions));
    if (end != Slice::End::Paused) return;
    PlainEngine::Progress& progress = engine_->progress();
    progress.total += slice;
    progress.total.solutions = std::max(progress.total.solutions, tally_.solutions);
    progress.share_done = std::max(progress.share_done, share_done().value_or(0));
  }

  const SearchTask* task_;
  Pool* pool_;
  PlainEngine* engine_;
  Job* job_;
  WalkKind kind_;
  Walk* walk_;
  std::unique_ptr<Walk> fallback_;
  std::unique_ptr<WorkStealing> threads_;

  Tally tally_;
  std::size_t cube_ = 0;
  bool is_in_cube_ = false;
  Work cube_began_ = 0;
  Work started_at_ = 0;  // Later than that, if the walk has started the cube again.
  std::uint64_t demands_seen_ = 0;
};

std::optional<SetupCost> cost_of(WalkKind kind, const Context& context) {
  // Clues or a shard suggest more work to come, which is worth this much preparation at once.
  constexpr Work kWorthRisking = 2 * kMillisecondOfWork;
  const SearchTask& task = context.task;
  PlainEngine& engine = PlainEngine::of(context);
  // Only dfs takes a seed.
  if (engine.progress().has_specialist ||
      (kind != WalkKind::Dfs && task.purpose != Purpose::Count && task.request.seed != 0))
    return std::nullopt;
  const bool is_long_shot = kind == WalkKind::Batch;
  if (is_long_shot && engine.preparation(WalkKind::Cover)) return std::nullopt;
  const std::optional<Work> work = engine.preparation(kind);
  if (!work) return std::nullopt;
  const bool expects_more = !task.clues.empty() || task.request.shard.count > 1;
  if (*work == 0 || (!is_long_shot && expects_more && *work <= kWorthRisking)) return SetupCost{};
  // Another walk is only worth its preparation if walks do the work, so the cached count's does not pay for
  // it.
  return SetupCost{(is_long_shot ? 2 : 1) * *work + engine.progress().cached_work};
}

std::unique_ptr<Subsolver> make(WalkKind kind, const Context& context) {
  PlainEngine& engine = PlainEngine::of(context);
  Walk* const walk = engine.walk(kind);
  if (walk == nullptr) return nullptr;
  if (!engine.job().wants_few &&
      (kind == WalkKind::Cover || (kind == WalkKind::Groups && engine.has_only_groups())))
    engine.progress().has_specialist = true;
  return std::make_unique<WalkSubsolver>(context, kind, *walk);
}

}  // namespace

SubsolverFactory walk_search(WalkKind kind) {
  return {&PlainEngine::kKind, std::bind_front(cost_of, kind), std::bind_front(make, kind)};
}

}  // namespace btlang
