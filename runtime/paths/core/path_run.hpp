#pragma once

#include <chrono>
#include <functional>

#include "runtime/goals.hpp"
#include "runtime/paths/core/path_checker.hpp"
#include "runtime/paths/core/state_table.hpp"
#include "runtime/paths/lanes/expander.hpp"
#include "runtime/paths/path_tuning.hpp"

namespace btlang::paths {

using Moves = std::vector<std::uint32_t>;

// Takes a path and its steps or cost, and says whether to go on.
using PathVisitor = std::function<bool(std::span<const std::uint32_t> moves, Int measure)>;

inline constexpr std::size_t kUnlimited = SIZE_MAX;

// What all the searches for one request share: its limits, the compiled moves, and the answer so far.
class PathRun {
 public:
  PathRun(const Model& model, const Request& request, Listener& listener, PathTuning tuning,
          bool keeps_costs);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Request& request() const { return *request_; }
  [[nodiscard]] const PathTuning& tuning() const { return tuning_; }
  [[nodiscard]] StateSpace::Measure measure() const { return measure_; }
  [[nodiscard]] bool maximizes() const { return measure_ != StateSpace::Measure::None && space_->maximize; }
  [[nodiscard]] bool counts() const { return request_->goal == Goal::Count; }
  [[nodiscard]] std::size_t wanted() const { return solutions_wanted(*request_); }
  [[nodiscard]] bool start_is_allowed() const { return checker_.start_is_allowed(); }

  MemoryBudget& memory() { return memory_; }
  Expander& expander() { return expander_; }
  // Holds the start, as state 0.
  StateTable new_table();

  // These two throw Stopped once the request's flag is raised.
  void count_nodes(std::size_t nodes) {
    answer_.statistics.nodes += nodes;
    if (answer_.statistics.nodes >= next_look_) look_up();
  }
  const Successors& expand(const Word* states, std::size_t count, std::uint32_t first_source = 0);
  void saw_states(std::size_t states);

  // Checks and shows a solution, and says whether more are wanted.
  bool show(std::span<const std::uint32_t> moves);
  // A path that may be the best so far. It is shown if the run is stopped.
  void improve(std::span<const std::uint32_t> moves, Int measure);
  void set_optimum(Int measure) { answer_.objectives = {checked(measure)}; }
  void set_bound(Int bound) { answer_.bound = bound; }
  mpz_class& count() { return answer_.count; }

  Answer finished();
  Answer stopped(bool out_of_memory);

 private:
  Solution checked_solution(std::span<const std::uint32_t> moves);
  void look_up();

  const Model* model_;
  const StateSpace* space_;
  const Request* request_;
  Listener* listener_;
  PathTuning tuning_;
  StateSpace::Measure measure_;
  MemoryBudget memory_;
  Expander expander_;
  PathChecker checker_;
  Answer answer_;
  std::vector<Int> objectives_;  // Of the solution last checked.
  std::optional<Int> best_;
  Moves best_moves_;
  std::uint64_t next_look_ = 0;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace btlang::paths
