#pragma once

#include <cmath>

#include "runtime/search/learning/cdcl.hpp"
#include "runtime/search/pool.hpp"

namespace btlang {

class LearningEngine;
class LpSearch;

// What an engine knows of the objective being minimised.
struct ObjectiveState {
  const Objective* objective = nullptr;  // Null unless the task is to optimise.
  std::optional<Int> limit;              // Only solutions up to this are wanted.
  std::vector<Int> best;                 // The incumbent, with a value for each of the Problem's variables.
};

// What some episodes took and gave.
struct Yield {
  double work = 0;
  double conflicts = 0;
  double glue = 0;  // Of the clauses learned, in all.

  // The logarithm of how fast they close the search, if each clause closes less the more levels it spans.
  [[nodiscard]] double pace() const {
    return -glue / 2 / std::max(conflicts, 1.0) - std::log2((work + 1) / (conflicts + 1));
  }
};

struct EpisodeLimit {
  std::uint64_t conflicts = 0;
  Work work = UINT64_MAX / 2;
};

// A subsolver on a LearningEngine. It runs in episodes, each from the root to the next restart, so that every
// strategy profits from the clauses that the others learn.
class Strategy : public Subsolver {
 public:
  explicit Strategy(const Context& context);

  Slice run(Work budget) final;
  [[nodiscard]] const void* enumeration() const final { return engine_; }

  // Sets the solver up for an episode, from the root.
  virtual EpisodeLimit start() = 0;
  // Is told how the episode ended, while the solver is still where it did.
  virtual void finish(Verdict /*verdict*/) {}
  // Whether it has enclosed the solver, and its episode goes on there after a solution.
  [[nodiscard]] virtual bool goes_on_after_solution() const { return false; }
  // Whether it goes through the whole problem, and so gains from breaking symmetries.
  [[nodiscard]] virtual bool seeks_proof() const { return false; }

  Yield yield;  // Of its recent episodes.

 protected:
  // The longest that an episode with uncertain costs may keep the other strategies waiting.
  [[nodiscard]] Work patience() const { return 2 * kMillisecondOfWork + cdcl_->store().work() / 16; }

  LearningEngine* engine_;
  Cdcl* cdcl_;
  const ObjectiveState* state_;
};

// Lazy clause generation (Ohrimenko, Stuckey and Codish, 2009) on the Learning form. It runs its strategies'
// episodes, and keeps its store in step with the Pool.
class LearningEngine final : public Engine {
 public:
  // What its strategies leave for each other.
  struct Shared {
    std::vector<const Strategy*> restarts;
    const LpSearch* lp = nullptr;
    // The symmetry-breaking clauses hold under this. If it cannot hold, there is no solution at all.
    std::optional<Fact> symmetry_guard;
  };

  static const EngineKind kKind;
  static LearningEngine& of(const Context& context) { return static_cast<LearningEngine&>(*context.engine); }

  LearningEngine(CompiledForms& forms, const Parameters& /*parameters*/) : forms_(&forms) {}

  SetupCost cost() override;
  bool begin(const Context& context) override;
  Slice run(Strategy& strategy, Work budget);

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] const ProblemStructure& structure() const { return *structure_; }
  Cdcl& cdcl() { return *cdcl_; }
  [[nodiscard]] const ObjectiveState& state() const { return state_; }
  Shared& shared() { return shared_; }
  // Whether the pool has an incumbent that the next episode will take over.
  [[nodiscard]] bool is_behind() const { return pool_->is_newer_than(incumbent_); }
  // What the strategies beyond plain restarts cost. They wait until those have had a chance.
  [[nodiscard]] SetupCost strategy_cost() const;

 private:
  [[nodiscard]] Yield total_yield() const;
  [[nodiscard]] std::vector<Fact> facts_of(Var var, Int value) const;
  void catch_up();
  void complete_incumbent();
  void start_episode(Strategy& strategy);
  bool continue_episode(Work until);
  void end_episode(Verdict verdict);
  void keep_solution();
  void extend_path();
  bool take_next_branch();

  CompiledForms* forms_;
  const Problem* problem_ = nullptr;
  std::optional<ProblemStructure> structure_;

  const SearchTask* task_ = nullptr;
  Pool* pool_ = nullptr;
  std::unique_ptr<Cdcl> cdcl_;
  ObjectiveState state_;
  Pool::Incumbent incumbent_;
  Shared shared_;
  std::vector<Int> solution_;
  std::uint64_t solutions_ = 0;

  Strategy* running_ = nullptr;
  Yield before_episode_;
  std::uint64_t failure_limit_ = 0;
  Work episode_end_ = 0;

  // To enumerate, it walks a tree of assumptions, which stays exact under restarts and remembers no solution.
  std::vector<bool> is_second_branch_;  // For each assumption.
};

// A strategy that starts once plain restarts have had a chance.
template <class Kind>
SubsolverFactory delayed_strategy() {
  return {&LearningEngine::kKind,
          [](const Context& context) { return LearningEngine::of(context).strategy_cost(); },
          make_subsolver<Kind>};
}

// 1, 1, 2, 1, 1, 2, 4, ...: restart lengths that are never far from the best fixed one (Luby, Sinclair and
// Zuckerman, 1993).
class LubySequence {
 public:
  std::uint64_t next() {
    const std::uint64_t value = value_;
    const bool round_ends = (round_ & -round_) == value_;
    round_ += round_ends ? 1 : 0;
    value_ = round_ends ? 1 : 2 * value_;
    return value;
  }

 private:
  std::uint64_t round_ = 1;
  std::uint64_t value_ = 1;
};

}  // namespace btlang
