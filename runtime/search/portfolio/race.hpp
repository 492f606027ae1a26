#pragma once

#include <atomic>

#include <mutex>
#include <span>
#include <vector>

#include "runtime/search/portfolio/engines.hpp"
#include "runtime/search/portfolio/plain_share.hpp"

namespace btlang {

// One search in a Race.
struct Runner {
  Search* search = nullptr;
  LearningSearch* learning = nullptr;  // The same search, if it learns.
  std::size_t index = 0;               // Plain search is 0.
  double turn = 0;
};

// What a Race is run for. Its members are never called at the same time, except for `catch_up`.
class Referee {
 public:
  enum class Call : std::uint8_t {
    GoOn,
    Finish,
    LeaveItToThis,  // No other runner is needed any more.
  };

  Referee() = default;
  Referee(const Referee&) = delete;
  Referee& operator=(const Referee&) = delete;
  virtual ~Referee() = default;

  // After the runner's `begin`.
  virtual void brief(Runner& runner) = 0;
  // Before each of its turns, on its own thread.
  virtual void catch_up(Runner& /*runner*/) {}
  virtual Call found(Runner& runner) = 0;
  // After a turn that ran to its end.
  virtual Call paused(Runner& /*runner*/, Work /*work_of_all*/) { return Call::GoOn; }
  virtual void describe(Progress& progress) const = 0;
};

// Nobody can tell beforehand whether plain search or learning suits a problem. So plain search gets a short
// start, and after that the two take turns, or run side by side, until one is done.
class Race {
 public:
  // Where a run's races keep their totals.
  struct Ledger {
    Work work = 0;
    Statistics statistics;
  };

  Race(Engines& engines, const Request& request, std::span<const Clue> clues, Listener& listener,
       Ledger& ledger)
      : engines_(&engines), request_(&request), clues_(clues), listener_(&listener), ledger_(&ledger) {}

  // Returns Exhausted if a runner was, or if there is no solution; Found if the referee finished it; Paused
  // if it was stopped. `plain` is nothing if there is no solution.
  Outcome run(Search* plain, Referee& referee);

  // The runner that ended it, if one did.
  [[nodiscard]] const Runner* winner() const { return winner_; }
  [[nodiscard]] bool uses_plain() const;

 private:
  [[nodiscard]] bool visits_all() const;
  [[nodiscard]] bool is_over() const;
  double plain_weight();
  void run_head_start();
  [[nodiscard]] std::unique_lock<std::mutex> guard() {
    return threaded_ ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
  }
  void start(Runner& runner);
  void take_turn(Runner& runner, Work length);
  void run_lane(std::span<Runner* const> runners, Work until);
  void run_with_learning();
  void run_on_threads();
  void obey(Referee::Call call, Runner& runner);
  void end(Outcome outcome, Runner* winner);
  void report();

  Engines* engines_;
  const Request* request_;
  std::span<const Clue> clues_;
  Listener* listener_;
  Ledger* ledger_;
  Referee* referee_ = nullptr;

  Runner plain_;
  std::vector<Runner> learners_;
  std::vector<Statistics> learner_statistics_;
  Statistics plain_statistics_;
  PlainShare::Effort plain_effort_;
  PlainShare::Effort learning_effort_;  // Of the first learning search.
  std::optional<double> share_done_;
  PlainShare plain_share_;
  std::unique_ptr<ClauseExchange> exchange_;

  std::mutex mutex_;
  bool threaded_ = false;
  bool has_found_ = false;
  std::atomic<bool> over_ = false;
  std::atomic<Runner*> chosen_ = nullptr;
  std::atomic<Work> work_ = 0;
  Work next_report_ = 0;
  Outcome outcome_ = Outcome::Paused;
  Runner* winner_ = nullptr;
};

}  // namespace btlang
