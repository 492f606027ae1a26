#include "runtime/search/learning/wandering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

}  // namespace

double Wandering::weight() const {
  if (unsuited_) return 0;
  if (is_recent(last_success_, learner_->store().work())) return kWeightWhileGaining;
  const double spells = static_cast<double>(counted_ - counted_at_progress_) / kFruitlessSpell;
  const double nearness = std::max(kFewBroken / (static_cast<double>(fewest_broken_) + 1), kLeastNearness);
  return (standing_->limit ? kWeightForBetterOne : kWeightForFirstSolution) / std::sqrt(1 + spells) *
         (spells == 0 ? 1 : std::min(nearness, 1.0));
}

bool Wandering::wander() {
  TrailStore& store = learner_->store();
  if (std::exchange(known_limit_, standing_->limit) != standing_->limit && standing_->limit) {
    if (!standing_->best.empty()) search_->move_to(standing_->best);
    search_->demand(*standing_->limit);
    fewest_broken_ = SIZE_MAX;
  }
  const bool found =
      search_->run(search_->work() + std::min(search_->work(), patience(store.work()) / 2), stop_);
  store.spend(search_->work() - std::exchange(counted_, search_->work()));
  if (search_->broken() < fewest_broken_ - fewest_broken_ / 8) {
    fewest_broken_ = search_->broken();
    counted_at_progress_ = counted_;
  }
  return found;
}

Allowance Wandering::start() {
  TrailStore& store = learner_->store();
  if (!store.propagate()) return {};
  if (!search_) search_ = LocalSearch::make(store, standing_->objective != nullptr, seed_);
  unsuited_ = !search_;
  if (unsuited_ || !wander()) return {};
  last_success_ = store.work();
  std::vector<Fact> facts;
  for (std::size_t index = 0; index < store.problem().model->variables.size(); ++index)
    std::ranges::copy(store.bounds_at(Var::at(index), search_->value(index)), std::back_inserter(facts));
  learner_->guide().use(Guide::Tactic::Activity);
  learner_->enclose(facts);
  return {kConflictsToComplete};
}

// The store may be under demands that are no part of the Model.
void Wandering::finish(Verdict verdict) { unsuited_ = unsuited_ || verdict == Verdict::Refuted; }

}  // namespace btlang
