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
  if (!relaxation_) return zeal_;
  if (!relaxation_->usable()) return 0;
  const double claim = KNOB("LW", 6) * std::pow(share_of_gap_closed(), KNOB("LP", 3));
  if (!relaxation_->root_solved()) return zeal_ * std::max(claim, 0.4);
  return zeal_ * (standing_->limit ? std::max(claim, 0.02) : 0.3);
}

std::uint64_t RelaxedSearch::start() {
  TrailStore& store = learner_->store();
  if (!store.propagate()) return 0;
  if (!relaxation_) {
    bound_without_ = store.min(standing_->objective->value);
    relaxation_ = std::make_unique<Relaxation>(store, *standing_->objective);
  }
  if (!relaxation_->usable()) return 0;
  if (!relaxation_->root_solved()) {
    relaxation_->wake();
    return 0;
  }
  learner_->consult(relaxation_.get());
  learner_->guide().use(Guide::Tactic::Activity);
  return KNOB("LU", 100) * lengths_.next();
}

void RelaxedSearch::finish(Verdict /*verdict*/) {
  const bool helps =
      relaxation_ && relaxation_->usable() && relaxation_->root_solved() && share_of_gap_closed() > 0.5;
  neighbourhoods_->consult(helps && KNOB("NLP", 1) ? relaxation_.get() : nullptr);
}

}  // namespace btlang
