#pragma once

#include "runtime/local_search/random.hpp"
#include "runtime/local_search/scheduling/scheduling_problem.hpp"

namespace btlang::local {

// An order of the tasks on each machine, with the longest paths that it leaves. A task's head is its earliest
// start, and its tail the least time from there to the makespan.
class DisjunctiveGraph {
 public:
  struct Arc {
    TaskId other;  // The task count where there is none.
    Int lag;
  };

  explicit DisjunctiveGraph(const SchedulingProblem& problem);

  // The order keeps to the precedences, and gives that of each machine.
  void load(std::span<const TaskId> order, std::span<const std::uint32_t> modes);
  // Gives the task a mode, and puts one of its bookings at a place among the machine's other tasks. Only a
  // task with one booking may change its mode. False, with no change, if that would close a cycle.
  bool move(TaskId task, std::uint32_t mode, std::size_t booking, std::size_t place);

  [[nodiscard]] Int makespan() const { return makespan_; }
  [[nodiscard]] Int head(TaskId task) const { return heads_[task]; }
  [[nodiscard]] Int tail(TaskId task) const { return tails_[task]; }
  [[nodiscard]] std::span<const TaskId> order() const { return order_; }
  [[nodiscard]] std::span<const TaskId> last_tasks() const { return last_tasks_; }
  [[nodiscard]] std::uint32_t rank(TaskId task) const { return ranks_[task]; }
  [[nodiscard]] std::span<const std::uint32_t> modes() const { return modes_; }
  [[nodiscard]] const Mode& mode(TaskId task) const { return problem_->tasks[task].modes[modes_[task]]; }

  // A booking on a machine: its task, and which of that task's it is.
  struct Entry {
    TaskId task;
    std::uint32_t index;
    const Booking* booking;
  };
  [[nodiscard]] std::span<const Entry> sequence(std::uint32_t machine) const { return sequences_[machine]; }
  [[nodiscard]] std::size_t place(TaskId task, std::size_t booking) const;

  // The first arcs of a task are those of its bookings, and the rest those of its precedences.
  [[nodiscard]] std::span<const Arc> arcs_in(TaskId task) const { return arcs(0, task); }
  [[nodiscard]] std::span<const Arc> arcs_out(TaskId task) const { return arcs(1, task); }
  [[nodiscard]] std::span<const Precedence* const> precedences(bool outwards, TaskId task) const {
    return precedences_[outwards ? 1 : 0][task];
  }
  [[nodiscard]] Work work() const { return work_; }

 private:
  [[nodiscard]] std::span<const Arc> arcs(std::size_t side, TaskId task) const {
    return {arcs_[side].data() + first_arcs_[side][task], arcs_[side].data() + first_arcs_[side][task + 1]};
  }
  Arc& arc(std::size_t side, TaskId task, std::size_t index) {
    return arcs_[side][first_arcs_[side][task] + index];
  }
  void set_mode(TaskId task, std::uint32_t mode);
  void join(std::uint32_t machine, std::size_t place);
  void relink(TaskId task, std::uint32_t mode, std::size_t booking, std::size_t place);
  bool put_before(TaskId first, TaskId second);
  void measure(std::size_t first_rank, std::size_t last_rank);

  const SchedulingProblem* problem_;
  TaskId count_;
  std::array<std::vector<Arc>, 2> arcs_;
  std::array<std::vector<std::uint32_t>, 2> first_arcs_;
  std::array<std::vector<std::vector<const Precedence*>>, 2> precedences_;
  std::vector<std::vector<Entry>> sequences_;
  std::vector<std::uint32_t> modes_;
  std::vector<Int> releases_;
  std::vector<Int> own_tails_;
  std::vector<TaskId> last_tasks_;  // Those that have a tail of their own.

  std::vector<TaskId> order_;  // Topological.
  std::vector<std::uint32_t> ranks_;
  std::vector<Int> heads_;
  std::vector<Int> tails_;
  Int makespan_ = 0;
  std::vector<std::uint8_t> is_delayed_;
  std::vector<TaskId> delayed_;
  Work work_ = 0;
};

}  // namespace btlang::local
