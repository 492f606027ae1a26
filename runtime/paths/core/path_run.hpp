#pragma once

#include <functional>

#include "runtime/goal/goal_driver.hpp"
#include "runtime/parameters.hpp"
#include "runtime/paths/core/path_checker.hpp"
#include "runtime/paths/core/state_table.hpp"
#include "runtime/paths/lanes/expander.hpp"

namespace btlang::paths {

using Moves = std::vector<std::uint32_t>;

// Takes a path and its steps or cost, and says whether to go on.
using PathVisitor = std::function<bool(std::span<const std::uint32_t> moves, Int measure)>;

inline constexpr std::size_t kUnlimited = SIZE_MAX;

// What all the searches for one request share: the compiled moves, the memory budget and the checker.
class PathRun {
 public:
  PathRun(const Model& model, const Parameters& parameters, GoalDriver& driver, bool keeps_costs);

  [[nodiscard]] const Model& model() const { return *model_; }
  GoalDriver& driver() { return *driver_; }
  [[nodiscard]] const Parameters& parameters() const { return *parameters_; }
  [[nodiscard]] StateSpace::Measure measure() const { return measure_; }
  [[nodiscard]] bool maximizes() const { return measure_ != StateSpace::Measure::None && space_->maximize; }
  [[nodiscard]] bool start_is_allowed() const { return checker_.start_is_allowed(); }

  MemoryBudget& memory() { return memory_; }
  Expander& expander() { return expander_; }
  // Holds the start, as state 0.
  StateTable new_table();

  // These two throw Stopped at the request's limits.
  void count_nodes(std::size_t nodes) {
    driver_->statistics().nodes += nodes;
    if ((unreported_nodes_ += nodes) >= kNodesBetweenChecks) check_in();
  }
  const Successors& expand(const Word* states, std::size_t count, std::uint32_t first_source = 0);
  void saw_states(std::size_t states);

  // Checks and shows a solution, and says whether more are wanted.
  bool show(std::span<const std::uint32_t> moves);
  // A path that may be the best so far. It is shown if the run is stopped.
  void improve(std::span<const std::uint32_t> moves, Int measure);
  void set_optimum(Int measure) { driver_->set_optimum({checked(measure)}); }

 private:
  static constexpr std::size_t kNodesBetweenChecks = 256;

  Solution checked_solution(std::span<const std::uint32_t> moves);
  void check_in();

  const Model* model_;
  const StateSpace* space_;
  const Parameters* parameters_;
  GoalDriver* driver_;
  StateSpace::Measure measure_;
  MemoryBudget memory_;
  Expander expander_;
  PathChecker checker_;
  std::vector<Int> objectives_;  // Of the solution last checked.
  std::size_t unreported_nodes_ = 0;
};

}  // namespace btlang::paths
