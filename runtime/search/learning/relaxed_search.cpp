#include "runtime/search/learning/relaxed_search.hpp"

#include <algorithm>
#include <cmath>

namespace btlang {

double RelaxedSearch::share_of_gap_closed() const {
  const auto base = static_cast<double>(bound_without_);
  const double gap = static_cast<double>(standing_->limit.value_or(kMaxMagnitude)) + 1 - base;
  return std::clamp((relaxation_->root_bound() - base) / std::max(gap, 1.0), 0.0, 1.0);
}

double RelaxedSearch::weight() const {
  constexpr double kLeast = 0.02;
  constexpr double kMost = 6;
  if (!relaxation_) return zeal_;
  if (!relaxation_->usable()) return 0;
  const double promise = kMost * std::pow(share_of_gap_closed(), KNOB("LP", 3));
  if (!relaxation_->root_solved()) {
    const double benefit_of_doubt = 0.5 / (1 + yield().work / (10 * kMillisecondOfWork));
    return zeal_ * std::clamp(promise, benefit_of_doubt, 2.0);
  }
  if (!standing_->limit) return zeal_ * 0.3;
  double best_pace = -1e9;
  for (const Strategy* rival : rivals_)
    best_pace = rival->yield().conflicts > 0 ? std::max(best_pace, rival->yield().pace()) : best_pace;
  const double lead = std::exp2(std::min(yield().pace() - best_pace, 10.0));
  // So close a bound makes up for slow nodes.
  const double closeness = 1 / std::max(1 - share_of_gap_closed(), 0.01);
  return zeal_ *
         std::max(promise * std::clamp(lead * closeness * KNOB("LK", 0.5), KNOB("LM", 0.4), 1.0), kLeast);
}

Allowance RelaxedSearch::start() {
  TrailStore& store = learner_->store();
  if (!store.propagate()) return {};
  if (!relaxation_) {
    bound_without_ = store.min(standing_->objective->value);
    relaxation_ = std::make_unique<Relaxation>(store, *standing_->objective);
  }
  if (!relaxation_->usable()) return {};
  if (!relaxation_->root_solved() || relaxation_->add_cuts()) {
    relaxation_->wake();
    return {};
  }
  learner_->consult(relaxation_.get());
  learner_->guide().use(Guide::Tactic::Activity);
  const std::uint64_t length = lengths_.next();
  return {(std::uint64_t)KNOB("LU", 100) * length, 2 * patience(store.work())};
}

void RelaxedSearch::finish(Verdict /*verdict*/) {
  const bool helps = relaxation_ && relaxation_->usable() && relaxation_->root_solved() && weight() > zeal_;
  neighbourhoods_->consult(helps && KNOB("NLP", 1) ? relaxation_.get() : nullptr);
}

}  // namespace btlang
