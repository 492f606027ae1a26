#pragma once

#include <vector>

#include "runtime/search/learning/learning_engine.hpp"

namespace btlang {

// Core-guided search with stratification (OLL: Andres, Kaufmann, Matheis and Schaub, 2012), which raises the
// bound of an objective that is a sum. It assumes that no term exceeds its minimum; a set of
// terms of which one must is then replaced by their total, whose minimum is higher.
class CoreGuided final : public Strategy {
 public:
  explicit CoreGuided(const Context& context);

  [[nodiscard]] double promise() const override {
    return usable_ && (state_->limit || engine_->is_behind()) ? 1 : 0;
  }
  EpisodeLimit start() override;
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

  std::vector<Penalty> penalties_;  // With the objective's offset, they add up to no more than it.
  std::vector<std::size_t> assumed_;
  Int stratum_ = 0;  // Lighter penalties are not assumed yet.
  LubySequence lengths_;
  std::size_t merges_ = 0;
  std::size_t restated_at_ = 0;
  bool usable_ = false;
};

}  // namespace btlang
