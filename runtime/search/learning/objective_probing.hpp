#pragma once

#include "runtime/search/learning/learning_engine.hpp"

namespace btlang {

// Asks briefly for a value just above the objective's bound, which either raises the bound or finds a very
// good solution.
class ObjectiveProbing final : public Strategy {
 public:
  using Strategy::Strategy;

  [[nodiscard]] double promise() const override {
    constexpr double kWhileFailing = 0.05;
    return !state_->limit && !engine_->is_behind() ? 0 : is_succeeding_ ? 1 : kWhileFailing;
  }

  EpisodeLimit start() override {
    constexpr std::uint64_t kConflicts = 50;
    const View value = state_->objective->value;
    const Int bound = cdcl_->store().min(value);
    const Wide gap = std::max<Wide>(Wide{state_->limit.value_or(bound)} - bound, 0);
    cdcl_->assume(Fact::at_most(value, saturate(bound + (gap >> halvings_))));
    cdcl_->brancher().use(CdclBrancher::Rule::Vsids);
    return {kConflicts, patience()};
  }

  void finish(Verdict verdict) override {
    constexpr unsigned kMostHalvings = 6;
    is_succeeding_ = verdict != Verdict::LimitReached;
    halvings_ = std::clamp(is_succeeding_ ? halvings_ - 1 : halvings_ + 1, 1U, kMostHalvings);
  }

 private:
  unsigned halvings_ = 1;  // Of the gap.
  bool is_succeeding_ = true;
};

}  // namespace btlang
