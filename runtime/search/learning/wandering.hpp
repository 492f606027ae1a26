#pragma once

#include "runtime/search/learning/strategy.hpp"
#include "runtime/search/local/local_search.hpp"

namespace btlang {

// Lets a local search look for a solution, and hands any that it finds to the Learner.
class Wandering : public Strategy {
 public:
  Wandering(Learner& learner, const Standing& standing, std::uint64_t seed, const StopFlag* stop)
      : learner_(&learner), standing_(&standing), seed_(seed), stop_(stop) {}

  [[nodiscard]] double weight() const override;
  Allowance start() override;
  void finish(Verdict verdict) override;

 private:
  bool wander();

  Learner* learner_;
  const Standing* standing_;
  std::uint64_t seed_;
  const StopFlag* stop_;

  std::unique_ptr<LocalSearch> search_;
  bool unsuited_ = false;
  std::optional<Int> known_limit_;
  Work last_success_ = 0;
  std::size_t fewest_broken_ = SIZE_MAX;  // Under this limit, at the end of an episode.
  Work counted_ = 0;                      // Of its own work.
  Work counted_at_progress_ = 0;
};

}  // namespace btlang
