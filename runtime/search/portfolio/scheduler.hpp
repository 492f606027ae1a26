#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "runtime/search/pool.hpp"
#include "runtime/search/portfolio/policy.hpp"

namespace btlang {

// Runs subsolvers in turns, in proportion to the weights that the policy gives them. It is a smooth weighted
// round robin: all earn credit for each unit of work, the one that did it pays, and the richest goes next.
// Work is counted and never timed, so a run on one thread repeats exactly.
class Scheduler {
 public:
  // All three outlive it.
  Scheduler(CompiledForms& forms, const Parameters& parameters, std::span<const SubsolverKind> kinds);

  // Returns once the pool is settled, or throws Stopped. The task may do `work_limit` of work. Either way it
  // adds to the reports, if there are any.
  void run(const SearchTask& task, Pool& pool, Work work_limit, std::vector<SubsolverReport>* reports);

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct Worker;

  // One instance of a subsolver. During a turn, only its Account is open to other threads.
  struct Entry : Account {
    Worker* worker = nullptr;
    bool is_allowed = false;
    bool has_started = false;
    bool has_retired = false;
    std::unique_ptr<Subsolver> subsolver;  // Built at its first turn.
    double credit = 0;                     // Among the entries of its worker.
    double weight_in_turn = 0;
    Slice turn;  // The sum of its slices in this turn.
  };

  // An engine and its subsolvers, or one subsolver that needs none. One thread at a time takes a turn on it.
  struct Worker {
    const EngineKind* kind = nullptr;
    std::unique_ptr<Engine> engine;
    unsigned instance = 0;
    Worker* first_instance = nullptr;
    std::vector<Entry> entries;

    bool is_ready = false;
    bool is_busy = false;
    Work ready_at = 0;
    double credit = 0;
    Entry* holder = nullptr;  // The entry that must run next.

    [[nodiscard]] double weight() const;
  };

  // An engine that is not ready, or else one of a ready worker's entries that has not started.
  struct Candidate {
    Worker* worker = nullptr;
    Entry* entry = nullptr;
    std::size_t bytes = 0;
    double wait = 0;  // The work until its cost fits, which is infinite if its memory does not.
  };

  void add_workers(unsigned instance);
  void begin(const SearchTask& task, Pool& pool);
  void run_on_threads();
  void run_on_this_thread(bool until_threads_pay);
  [[nodiscard]] bool threads_pay() const;
  [[nodiscard]] Context context_of(const Worker& worker) const;
  [[nodiscard]] Situation situation() const;

  [[nodiscard]] bool applies(const Entry& entry) const;
  std::optional<Candidate> next_candidate();
  void start(const Candidate& candidate, Lock& lock);
  void narrow_enumeration();

  Worker* next_worker();
  void take_turn(Worker& worker, Lock& lock);
  Work run_slice(Worker& worker, Work budget);
  void book_turn(Worker& worker, Work work);

  CompiledForms* forms_;
  const Parameters* parameters_;
  std::span<const SubsolverKind> kinds_;
  std::list<Worker> workers_;

  const SearchTask* task_ = nullptr;
  Pool* pool_ = nullptr;
  std::mutex mutex_;  // Guards all that follows, and every worker that is not busy.
  std::condition_variable worker_is_free_;
  std::vector<Entry*> started_;
  std::vector<Account*> accounts_;  // The same, as the policy sees them.
  const Entry* supplier_ = nullptr;
  std::optional<double> share_done_;
  unsigned serves_ = 0;  // The bits that a subsolver needs for this task.
  unsigned instances_ = 1;
  bool admits_learning_ = true;
  bool admits_any_ = true;
  bool needs_last_resort_ = false;
  Work elapsed_ = 0;
  Work work_left_ = 0;
  std::size_t bytes_left_ = 0;
};

}  // namespace btlang
