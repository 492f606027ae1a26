#include "runtime/search/learning/local_search_strategy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/search/learning/learning_engine.hpp"
#include "runtime/search/local/local_search.hpp"

namespace btlang {
namespace {

constexpr double kWeightWhileGaining = 2;
constexpr double kWeightForFirstSolution = 1;
constexpr double kWeightForBetterOne = 0.4;
constexpr double kFruitlessSpell = 20.0 * kMillisecondOfWork;
// With more rules broken than this, a solution is not near.
constexpr double kFewBroken = 6;
constexpr double kLeastNearness = 0.2;
constexpr std::uint64_t kConflictsToComplete = 100;

class LocalSearchStrategy final : public Strategy {
 public:
  explicit LocalSearchStrategy(const Context& context)
      : Strategy(context),
        seed_(context.task.request.seed + context.instance),
        stop_(context.task.request.stop) {}

  [[nodiscard]] double promise() const override;
  EpisodeLimit start() override;
  void finish(Verdict verdict) override;

 private:
  bool wander();

  std::uint64_t seed_;
  const StopFlag* stop_;

  std::unique_ptr<LocalSearch> search_;
  bool unsuited_ = false;
  std::optional<Int> known_limit_;
  Work last_success_ = 0;
  std::size_t fewest_broken_ = SIZE_MAX;  // Under this limit, at the end of an episode.
  Work counted_ = 0;                      // Of its own work.
  Work counted_at_progress_ = 0;
};

double LocalSearchStrategy::promise() const {
  if (unsuited_) return 0;
  if (last_success_ > cdcl_->store().work() / 3 * 2) return kWeightWhileGaining;
  const double spells = static_cast<double>(counted_ - counted_at_progress_) / kFruitlessSpell;
  const double nearness = std::max(kFewBroken / (static_cast<double>(fewest_broken_) + 1), kLeastNearness);
  return (state_->limit ? kWeightForBetterOne : kWeightForFirstSolution) / std::sqrt(1 + spells) *
         (spells == 0 ? 1 : std::min(nearness, 1.0));
}

bool LocalSearchStrategy::wander() {
  TrailStore& store = cdcl_->store();
  if (std::exchange(known_limit_, state_->limit) != state_->limit && state_->limit) {
    if (!state_->best.empty()) search_->move_to(state_->best);
    search_->demand(*state_->limit);
    fewest_broken_ = SIZE_MAX;
  }
  const bool found = search_->run(search_->work() + std::min(search_->work(), patience() / 2), stop_);
  store.spend(search_->work() - std::exchange(counted_, search_->work()));
  if (search_->broken() < fewest_broken_ - fewest_broken_ / 8) {
    fewest_broken_ = search_->broken();
    counted_at_progress_ = counted_;
  }
  return found;
}

EpisodeLimit LocalSearchStrategy::start() {
  TrailStore& store = cdcl_->store();
  if (!store.propagate()) return {};
  if (!search_) search_ = LocalSearch::make(store, state_->objective != nullptr, seed_);
  unsuited_ = !search_;
  if (unsuited_ || !wander()) return {};
  last_success_ = store.work();
  std::vector<Fact> facts;
  for (std::size_t index = 0; index < store.problem().model->variables.size(); ++index)
    std::ranges::copy(store.bounds_at(Var::at(index), search_->value(index)), std::back_inserter(facts));
  cdcl_->brancher().use(CdclBrancher::Rule::Vsids);
  cdcl_->enclose(facts);
  return {kConflictsToComplete};
}

// The store may be under demands that are no part of the Model.
void LocalSearchStrategy::finish(Verdict verdict) { unsuited_ = unsuited_ || verdict == Verdict::Refuted; }

}  // namespace

SubsolverFactory local_search() {
  const auto cost = [](const Context& context) {
    return context.task.optima.empty() ? std::optional(LearningEngine::of(context).strategy_cost())
                                       : std::nullopt;
  };
  return {&LearningEngine::kKind, cost, make_subsolver<LocalSearchStrategy>};
}

}  // namespace btlang
