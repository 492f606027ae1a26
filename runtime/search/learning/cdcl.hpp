#pragma once

#include <span>
#include <vector>

#include "runtime/parameters.hpp"
#include "runtime/runtime.hpp"
#include "runtime/search/clause_exchange.hpp"
#include "runtime/search/learning/cdcl_brancher.hpp"
#include "runtime/search/learning/conflict_analyser.hpp"

namespace btlang {

class Relaxation;

enum class Verdict : std::uint8_t {
  Solved,
  Refuted,       // Under the assumptions or within the enclosure, unless the store is impossible.
  LimitReached,  // The conflicts allowed have happened.
  Paused,
};

// Conflict-driven clause learning (CDCL) on one trail store: decide, propagate, learn, jump back.
class Cdcl {
 public:
  Cdcl(const Problem& problem, const ProblemStructure& structure, const Parameters& parameters,
       std::uint64_t seed, const StopFlag* stop);

  TrailStore& store() { return store_; }
  [[nodiscard]] const TrailStore& store() const { return store_; }
  CdclBrancher& brancher() { return brancher_; }
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }

  [[nodiscard]] std::uint64_t glue_learned() const { return glue_learned_; }

  // Consults a relaxation before each decision, or none.
  void consult(Relaxation* relaxation) { relaxation_ = relaxation; }

  void share_through(ClauseExchange* exchange) { exchange_ = exchange; }

  // Goes on from where it was, until the failures or the work reach these totals.
  Verdict search(std::uint64_t failure_limit, Work until);

  // Undoes the decisions, but not the assumptions unless it is time to reduce the clause database.
  void restart();
  // Also leaves any enclosure, and takes back all assumptions.
  void return_to_root();

  void assume(Fact fact) { assumptions_.push_back(fact); }
  void retract_from(std::size_t index);
  [[nodiscard]] std::span<const Fact> assumptions() const { return assumptions_; }
  // Undoes the decisions, makes the assumption and propagates it. It must have a solution.
  void assume_now(Fact fact);
  void undo_decisions() { backtrack(assumed_levels_.empty() ? floor_ : assumed_levels_.back()); }
  // After Refuted under assumptions: the first that proved false, and some that suffice for that with it.
  [[nodiscard]] std::size_t failed_assumption() const { return assumed_levels_.size(); }
  std::vector<std::size_t> core();

  // From the root, confines the search to where these facts hold. Clauses learned inside leave the facts
  // out, which keeps them short, and are forgotten on leaving.
  void enclose(std::span<const Fact> facts);
  // Undoes the decisions, and adds one more fact to the enclosure.
  void narrow_enclosure(Fact fact);

 private:
  [[nodiscard]] bool is_stopped() const { return stop_ != nullptr && stop_->raised(); }
  void meet_conflict();
  bool learn_from_conflict();
  void backtrack(Level level);
  void publish(std::span<const Lit> clause, std::uint32_t glue);
  void forget_idle_clauses();

  const Parameters* parameters_;
  const StopFlag* stop_;
  TrailStore store_;
  ConflictAnalyser analyser_;
  CdclBrancher brancher_;
  Relaxation* relaxation_ = nullptr;
  bool relaxation_is_current_ = false;
  ClauseExchange* exchange_ = nullptr;
  std::size_t exchange_read_ = 0;
  Statistics statistics_;
  std::uint64_t glue_learned_ = 0;

  std::vector<Fact> assumptions_;
  std::vector<Level> assumed_levels_;  // For those that hold: the level by which they do.
  Level floor_ = 0;
  bool contradictory_ = false;

  float clause_increment_ = 1;
  std::uint64_t reduction_gap_;
  std::uint64_t learned_since_reduction_ = 0;
};

}  // namespace btlang
