#pragma once

#include <vector>

#include "runtime/search/learning/strategy.hpp"

namespace btlang {

// Raises the bound of an objective that is a sum. It assumes that no term exceeds its minimum; a set of
// terms of which one must is then replaced by their total, whose minimum is higher.
class Cores : public Strategy {
 public:
  Cores(Learner& learner, const Standing& standing, double zeal);

  [[nodiscard]] double weight() const override;
  Allowance start() override;
  void finish(Verdict verdict) override;

 private:
  // A literal, or else a variable.
  struct Penalty {
    Int weight;
    std::optional<Lit> lit;
    Var var;
  };

  [[nodiscard]] Interval range(const Penalty& penalty) const;
  [[nodiscard]] static Fact at_most(const Penalty& penalty, Int value);
  [[nodiscard]] Wide bound() const;
  static void add_to(LinearSum& sum, const Penalty& penalty, Int weight);
  std::vector<std::size_t> shrink(std::vector<std::size_t> core);
  void merge(std::span<const std::size_t> core);
  void restate_objective();
  void lower_stratum();

  Learner* learner_;
  const Standing* standing_;
  double zeal_;
  std::vector<Penalty> penalties_;  // With the objective's offset, they add up to no more than it.
  std::vector<std::size_t> assumed_;
  Int stratum_ = 0;  // Lighter penalties are not assumed yet.
  LubySequence lengths_;
  std::size_t merges_ = 0;
  std::size_t restated_at_ = 0;
  Work last_success_ = 0;
  bool usable_ = false;
};

}  // namespace btlang
