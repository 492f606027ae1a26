// The runtime's front door: a Model to answers.
#pragma once

#include <gmpxx.h>

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/model/model.hpp"
#include "runtime/model/stop_flag.hpp"

namespace btlang {

enum class Goal : std::uint8_t { One, All, Count, Unique };

enum class SearchOrder : std::uint8_t {
  Free,    // The Model's search order, if any, is one strategy among the runtime's own.
  Stated,  // The Model's search order is followed.
};

// One of `count` fixed shares of the search, from 0.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
};

struct Request {
  Goal goal = Goal::One;
  // Whether the goal is about the optimal solutions, if the Model has an objective.
  bool optimise = true;
  std::optional<std::uint64_t> limit;  // Goal::All lists at most this many.
  unsigned threads = 1;
  std::uint64_t seed = 0;               // Other than 0, it varies which solution is found.
  std::size_t memory_limit = SIZE_MAX;  // Bytes.
  SearchOrder order = SearchOrder::Free;
  Shard shard;
  // Stops after about this many nanoseconds' worth of work, counted so that runs repeat.
  std::uint64_t work_limit = UINT64_MAX;
  const StopFlag* stop = nullptr;
  bool report_subsolvers = false;  // Whether to fill in Answer::subsolvers and Answer::rewrites.
};

// Checked against the Model before anyone sees it. The spans last for the call that passes it.
struct Solution {
  // A value for each variable. For a state space, those of each state on the path, one after the other.
  std::span<const Int> values;
  std::span<const Int> objectives;
  std::span<const std::uint32_t> moves;
};

struct Statistics {
  std::uint64_t nodes = 0;
  std::uint64_t failures = 0;
  std::uint64_t restarts = 0;
  std::uint64_t states = 0;  // Those seen in a state space.

  void operator+=(const Statistics& more) {
    nodes += more.nodes;
    failures += more.failures;
    restarts += more.restarts;
    states += more.states;
  }
};

// What one way of searching did, on all threads together.
struct SubsolverReport {
  std::string_view name;
  std::uint64_t work = 0;    // In the unit of Request::work_limit.
  double solutions = 0;      // Those that it found or counted. When optimising, those that beat all before.
  std::uint64_t bounds = 0;  // How often it tightened the objective's bound.
  std::uint64_t proofs = 0;  // How often it showed that there is no other solution, or no better one.
};

struct RewriteReport {
  std::string_view name;
  std::uint64_t count = 0;  // The places in which presolve applied it.
};

// Adds a report to the one of the same name, or else to the end.
void add_report(std::vector<SubsolverReport>& reports, const SubsolverReport& more);

struct Progress {
  Statistics statistics;
  mpz_class count;
  std::optional<Int> best;  // These two are for the objective being worked on.
  std::optional<Int> bound;
  std::optional<double> share_done;
};

// No two calls overlap, though they may come from different threads.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  // A solution of the answer. An optimisation passes only its best, also when it is stopped, even in a count.
  virtual void solution(const Solution& /*solution*/) {}
  // Each better solution on the way to an optimum.
  virtual void improvement(const Solution& /*solution*/) {}
  // Several times a second during a long search.
  virtual void progress(const Progress& /*progress*/) {}
};

enum class Status : std::uint8_t { Solved, Optimal, Unique, Multiple, Unsatisfiable, Stopped };

struct Answer {
  Status status = Status::Stopped;
  mpz_class count;             // Solutions counted or listed; when stopped, those so far.
  bool exhausted = false;      // Whether those are all that there are.
  bool out_of_memory = false;  // Whether the memory limit is what stopped the run.
  std::vector<Int> objectives;
  std::optional<Int> bound;  // When stopped: no solution beats this on the first objective.
  Statistics statistics;
  std::vector<SubsolverReport> subsolvers;  // Those that ran, in the order in which they started.
  std::vector<RewriteReport> rewrites;
};

struct Parameters;
std::vector<std::string_view> subsolver_names();

// Compiles a Model once, and answers any number of requests, one at a time. The Model must outlive it.
class Solver {
 public:
  explicit Solver(const Model& model);
  Solver(const Model& model, const Parameters& parameters);
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  // With these clues in place of the Model's stated ones.
  Answer solve(const Request& request, std::span<const Clue> clues, Listener& listener);
  Answer solve(const Request& request, Listener& listener);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace btlang
