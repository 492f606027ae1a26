#pragma once

#include "runtime/search/learning/strategy.hpp"

namespace btlang {

// Searches the whole problem by one tactic, with restarts.
class Restarts : public Strategy {
 public:
  Restarts(Learner& learner, const Standing& standing, Guide::Tactic tactic, double weight,
           std::uint64_t unit)
      : learner_(&learner), standing_(&standing), tactic_(tactic), weight_(weight), unit_(unit) {}

  [[nodiscard]] double weight() const override { return weight_; }
  Allowance start() override;
  void finish(Verdict verdict) override;
  [[nodiscard]] bool seeks_proof() const override {
    return tactic_ != Guide::Tactic::Record && tactic_ != Guide::Tactic::Greed;
  }

 private:
  Learner* learner_;
  const Standing* standing_;
  Guide::Tactic tactic_;

  double weight_;
  std::uint64_t unit_;
  LubySequence lengths_;
  // While better solutions come at once, it asks for ever larger gains.
  unsigned streak_ = 0;
  Int leap_ = 0;
};

}  // namespace btlang
