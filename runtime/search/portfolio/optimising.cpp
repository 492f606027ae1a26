#include <algorithm>
#include <utility>

#include "runtime/search/portfolio/errand.hpp"

namespace btlang {
namespace {

// Keeps the best solution on one objective, and has every runner look for a better one.
class Optimiser : public Referee {
 public:
  Optimiser(Errand& errand, Answer& answer, std::optional<std::vector<Int>>& best)
      : errand_(&errand), answer_(&answer), best_(&best), rank_(errand.optima.size()) {}

  [[nodiscard]] Int best_value() const { return signed_value(answer_->objectives[rank_]); }

  void brief(Runner& runner) override {
    const std::lock_guard lock(mutex_);
    briefed_.resize(std::max(briefed_.size(), runner.index + 1));
    errand_->demand_optima(*runner.search);
    if (runner.learning != nullptr) runner.learning->minimise(rank_);
  }

  void catch_up(Runner& runner) override {
    std::unique_lock lock(mutex_);
    if (!best_->has_value() || std::exchange(briefed_[runner.index], version_) == version_) return;
    const Int limit = best_value() - 1;
    const bool suggests = runner.learning != nullptr && finder_ != &runner;
    const std::vector<Int> suggestion = suggests ? **best_ : std::vector<Int>();
    lock.unlock();
    if (suggests) runner.learning->suggest(suggestion);
    runner.search->demand(rank_, limit);
  }

  Call found(Runner& runner) override {
    const Solution solution = errand_->checked(runner.search->solution());
    const std::lock_guard lock(mutex_);
    // Another thread may have found a better one meanwhile.
    if (best_->has_value() && signed_value(solution.objectives[rank_]) >= best_value()) return Call::GoOn;
    best_->emplace(solution.values.begin(), solution.values.end());
    answer_->objectives.assign(solution.objectives.begin(), solution.objectives.end());
    finder_ = &runner;
    ++version_;
    errand_->listener.improvement(solution);
    return judge(runner);
  }

  Call paused(Runner& runner, Work /*work_of_all*/) override { return judge(runner); }

  void describe(Progress& progress) const override {
    if (best_->has_value()) progress.best = answer_->objectives[rank_];
    if (bound_) progress.bound = signed_value(*bound_);
  }

 private:
  // Turns the Model's values into those that the Problem minimises, and back.
  [[nodiscard]] Int signed_value(Int value) const {
    return errand_->engines.model().maximize ? -value : value;
  }

  Call judge(const Runner& runner) {
    if (runner.learning != nullptr)
      bound_ = std::max(runner.learning->bound(), bound_.value_or(-kMaxMagnitude));
    if (bound_ && best_->has_value()) bound_ = std::min(*bound_, best_value());
    if (bound_ && rank_ == 0) answer_->bound = signed_value(*bound_);
    return best_->has_value() && bound_ == best_value() ? Call::Finish : Call::GoOn;
  }

  Errand* errand_;
  Answer* answer_;
  std::optional<std::vector<Int>>* best_;
  std::size_t rank_;
  std::optional<Int> bound_;

  std::mutex mutex_;  // Guards the best solution against `catch_up`.
  const Runner* finder_ = nullptr;
  std::uint64_t version_ = 1;
  std::vector<std::uint64_t> briefed_;
};

}  // namespace

Outcome optimise(Errand& errand, Answer& answer, std::optional<std::vector<Int>>& best) {
  const Model& model = errand.engines.model();
  const Interval possible = model.terms.bounds(model.objectives[0]);
  answer.bound = model.maximize ? possible.max : possible.min;
  while (errand.optima.size() < model.objectives.size()) {
    Optimiser optimiser(errand, answer, best);
    Race race = errand.new_race();
    if (race.run(race.uses_plain() ? errand.engines.plain(errand.request.stop) : nullptr, optimiser) ==
        Outcome::Paused) {
      return Outcome::Paused;
    }
    if (!best) return Outcome::Exhausted;
    errand.optima.push_back(optimiser.best_value());
    answer.bound = answer.objectives[0];
  }
  return Outcome::Found;
}

}  // namespace btlang
