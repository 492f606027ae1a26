#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/goal/goal_driver.hpp"
#include "runtime/model/solution_checker.hpp"
#include "runtime/search/subsolver.hpp"

namespace btlang {

class ClauseExchange;

// What the subsolvers of one SearchTask share: solutions, the objective's bound, and learned clauses. It is
// their only way to the answer, and any thread may use it.
class Pool {
 public:
  // A subsolver's own copy of the best solution.
  struct Incumbent {
    std::vector<Int> values;
    Int objective = 0;
    std::uint64_t version = 0;
  };

  // `stop` is the task's flag, which the pool raises once the task needs nothing more.
  Pool(const SearchTask& task, GoalDriver& driver, SolutionChecker& checker, StopFlag& stop);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  // Takes a value for each of the Model's variables, and checks them, which takes time linear in the Model.
  // One that is no better than the incumbent, or was listed before, is ignored. Throws std::logic_error if
  // they are no solution.
  void offer(Subsolver& finder, std::span<const Int> values);
  // The same, but it gives false where that would throw.
  bool propose(Subsolver& finder, std::span<const Int> values);
  // A Count task has at least this many solutions. Offering a solution only checks it.
  void raise_count(const mpz_class& count);
  // No solution that beats the incumbent has an objective below this.
  void raise_bound(Subsolver& prover, Int bound);

  // The greatest objective that is still wanted: one less than the incumbent's.
  [[nodiscard]] std::optional<Int> limit() const {
    const Int objective = objective_.load(std::memory_order_relaxed);
    return objective == kNone ? std::nullopt : std::optional(objective - 1);
  }
  [[nodiscard]] Int bound() const { return bound_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool is_newer_than(const Incumbent& copy) const { return version_ != copy.version; }
  // Brings the copy up to date, and says whether it changed.
  bool refresh(Incumbent& copy);
  // Null until there are several threads.
  [[nodiscard]] ClauseExchange* clauses() const { return clauses_.get(); }

  // The rest is for the scheduler.
  void share_between_threads();
  // Adds a turn to the run's totals, and gives the work that the request still allows. Throws Stopped.
  Work spend(Work work, const Statistics& statistics, std::optional<double> share_done);
  // The prover, or else compiling, has shown that there is nothing more to find.
  void exhaust(Subsolver* prover);
  [[nodiscard]] bool is_settled() const { return is_settled_; }
  void stop() { stop_->raise(); }
  // Whether remembering more of a list would take too much memory, so that one enumeration must finish it.
  [[nodiscard]] bool is_full() const;
  void leave_listing_to(const void* enumeration);

 private:
  static constexpr Int kNone = INT64_MAX;

  std::unique_lock<std::mutex> guard() {
    return clauses_ ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
  }
  [[nodiscard]] Int as_minimised(Int objective) const {
    return task_->model.maximize ? -objective : objective;
  }
  void settle();
  void take(Subsolver& finder, const Solution& solution);
  void improve(Subsolver& finder, const Solution& solution);
  void publish_bound();
  bool is_new(const Subsolver& finder, std::span<const Int> values);

  const SearchTask* task_;
  GoalDriver* driver_;
  SolutionChecker* checker_;
  StopFlag* stop_;
  std::mutex mutex_;
  std::unique_ptr<ClauseExchange> clauses_;
  std::atomic<bool> is_settled_ = false;

  std::atomic<Int> objective_ = kNone;
  std::atomic<Int> bound_ = -kMaxMagnitude;
  std::atomic<std::uint64_t> version_ = 0;

  // The listed solutions that may be found again, each with the enumerations that have found it.
  std::map<std::vector<Int>, std::vector<const void*>> listed_;
  bool has_one_lister_ = false;
};

}  // namespace btlang
