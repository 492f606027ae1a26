#pragma once

#include "runtime/search/learning/strategy.hpp"

namespace btlang {

// Asks briefly for a value just above the objective's bound, which either raises the bound or finds a very
// good solution.
class Probing : public Strategy {
 public:
  Probing(Learner& learner, const Standing& standing) : learner_(&learner), standing_(&standing) {}

  [[nodiscard]] double weight() const override {
    return !standing_->limit ? 0 : succeeding_ ? 1 : kWeightWhileFailing;
  }

  Allowance start() override {
    const View value = standing_->objective->value;
    const Int bound = learner_->store().min(value);
    const Wide gap = std::max<Wide>(Wide{standing_->limit.value_or(bound)} - bound, 0);
    learner_->assume(Fact::at_most(value, saturate(bound + (gap >> caution_))));
    learner_->guide().use(Guide::Tactic::Activity);
    return {kConflicts, patience(learner_->store().work())};
  }

  void finish(Verdict verdict) override {
    constexpr unsigned kMostCaution = 6;
    succeeding_ = verdict != Verdict::Tired;
    caution_ = std::clamp(succeeding_ ? caution_ - 1 : caution_ + 1, 1U, kMostCaution);
  }

 private:
  static constexpr std::uint64_t kConflicts = 50;
  static constexpr double kWeightWhileFailing = 0.05;

  Learner* learner_;
  const Standing* standing_;

  unsigned caution_ = 1;  // How many times it halves the gap.
  bool succeeding_ = true;
};

}  // namespace btlang
