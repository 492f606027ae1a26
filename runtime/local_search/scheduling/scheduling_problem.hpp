#pragma once

#include <algorithm>

#include "runtime/local_search/model/tabulation.hpp"

namespace btlang::local {

using TaskId = std::uint32_t;

// A task's use of a machine, which serves one task at a time.
struct Booking {
  std::uint32_t machine;
  std::uint32_t row;  // In the machine's table of lags, if it has one.
  Int length;
};

struct Machine {
  std::size_t rows = 0;
  // Where there are setup times: the least time from the start of each booking to that of each later one.
  std::vector<Int> lags;
  Int longest_lag = 0;

  [[nodiscard]] Int lag(const Booking& first, const Booking& second) const {
    return lags.empty() ? first.length : lags[(first.row * rows) + second.row];
  }
};

// One way to do a task, such as on one of several machines.
struct Mode {
  static constexpr Int kNoTail = -(Int{1} << 56U);

  Int value = 0;  // Of the task's mode variable.
  Interval starts;
  Int tail = kNoTail;  // From its start to the makespan.
  std::vector<Booking> bookings;
  Int length = 0;            // For which it has its demands.
  std::vector<Int> demands;  // Empty, or one for each cumulative resource.
};

struct ScheduledTask {
  VariableId start = kNone;  // kNone where the start is a constant.
  VariableId mode_variable = kNone;
  std::vector<Mode> modes;

  [[nodiscard]] std::size_t mode_with(Int value) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(modes, value, {}, &Mode::value) - modes.begin());
  }
};

// The least time between two starts, which is 0 or more.
struct Precedence {
  TaskId before;
  TaskId after;
  std::size_t columns;
  std::vector<Int> lags;  // A row for each mode of the first task.

  [[nodiscard]] Int lag(std::size_t first_mode, std::size_t second_mode) const {
    return lags[(first_mode * columns) + second_mode];
  }
};

// A model seen as tasks that start as early as their order on each resource allows.
struct SchedulingProblem {
  // The objective is `factor * max(floor, the starts plus their tails) + offset`.
  struct Makespan {
    Int factor;
    Int floor;
    Int offset;
  };

  std::vector<ScheduledTask> tasks;
  std::vector<Precedence> precedences;
  std::vector<TaskId> order;  // One that keeps to the precedences.
  std::vector<Machine> machines;
  std::vector<Int> capacities;  // Of the cumulative resources.
  std::optional<Makespan> makespan;
  std::vector<Term> constraints;  // The rest of the model.
};

// Resources may be global constraints, or a disjunction for each pair of tasks.
std::optional<SchedulingProblem> find_scheduling_problem(Tabulator& tabulator);

}  // namespace btlang::local
