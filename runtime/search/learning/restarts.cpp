#include "runtime/search/learning/restarts.hpp"

namespace btlang {

Allowance Restarts::start() {
  learner_->guide().use(tactic_);
  if (leap_ > 0 && standing_->limit) {
    const View value = standing_->objective->value;
    const Int limit = *standing_->limit;
    leap_ = std::min(leap_, saturate((Wide{limit} - learner_->store().min(value)) / 2));
    if (leap_ > 0) learner_->assume(Fact::at_most(value, limit - leap_));
  }
  return {unit_ * (leap_ > 0 ? 1 : lengths_.next())};
}

void Restarts::finish(Verdict verdict) {
  constexpr unsigned kStreakBeforeLeaping = 3;
  if (verdict != Verdict::Solved) {
    streak_ = 0;
    leap_ = verdict == Verdict::Refuted ? leap_ / 2 : leap_ / 8;
  } else if (++streak_ >= kStreakBeforeLeaping && tactic_ == Guide::Tactic::Activity) {
    leap_ = saturate(2 * Wide{leap_} + 1);
  }
}

}  // namespace btlang
