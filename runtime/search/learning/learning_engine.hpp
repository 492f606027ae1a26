#pragma once

#include <memory>
#include <vector>

#include "runtime/search/learning/lex_leader.hpp"
#include "runtime/search/search.hpp"

namespace btlang {

// Search with clause learning, for a Problem in the Learning form that is not impossible. Its strategies
// take turns on one store, so that each profits from what the others learn.
class LearningSearch : public Search {
 public:
  // Searches with different `temperament` share out their effort differently; 0 is the all-rounder.
  LearningSearch(const Problem& problem, LearningTuning tuning, unsigned temperament = 0);

  void begin(const Request& request, std::span<const Clue> clues) override;
  // After `begin`: seeks ever better values of this objective, each after a demand, instead of listing.
  void minimise(std::size_t rank);
  void demand(std::size_t rank, Int limit) override;
  // A good solution from elsewhere, to search around. It comes before the demand that rules it out.
  void suggest(std::span<const Int> values);
  void share_through(ClauseExchange* exchange) { learner_->share_through(exchange); }
  Outcome resume(Work until) override;

  [[nodiscard]] std::span<const Int> solution() const override;
  [[nodiscard]] Work work() const override { return learner_->store().work(); }
  [[nodiscard]] Statistics statistics() const override { return learner_->statistics(); }
  [[nodiscard]] std::optional<double> share_done() const override { return std::nullopt; }
  // While minimising: no solution that meets the demands is below this.
  [[nodiscard]] Int bound() const;

 private:
  struct Arm {
    std::unique_ptr<Strategy> strategy;
    double turn = 0;  // Work done, over weight.
  };

  [[nodiscard]] Yield total_yield() const;
  [[nodiscard]] bool is_listing() const {
    return standing_.objective == nullptr && request_->goal != Goal::One;
  }
  [[nodiscard]] std::optional<Fact> symmetry_guard() const {
    return symmetries_ != nullptr ? symmetries_->guard() : std::nullopt;
  }
  void add_strategies();
  void start_episode();
  void end_episode(Verdict verdict);
  void keep_solution();
  [[nodiscard]] std::vector<Fact> facts_of(Var var, Int value) const;
  void extend_path();
  bool turn_aside();

  const Problem* problem_;
  LearningTuning tuning_;
  unsigned temperament_;
  Structure structure_;
  const Request* request_ = nullptr;
  std::unique_ptr<Learner> learner_;

  Standing standing_;
  std::vector<Arm> arms_;
  Arm* running_ = nullptr;
  bool has_clues_ = false;
  const SymmetryBreaking* symmetries_ = nullptr;
  Yield before_episode_;
  std::uint64_t failure_limit_ = 0;
  Work episode_end_ = 0;
  bool carries_on_ = false;  // The episode found a solution, and awaits the demand for a better one.
  std::vector<Int> solution_;

  // Listing walks a tree of assumptions, so it needs no memory of solutions.

  std::vector<bool> turned_;  // For each assumption: whether its other side is done.
  bool just_found_ = false;
  bool exhausted_ = false;
};

}  // namespace btlang
