#pragma once

#include "runtime/local_search/random.hpp"
#include "runtime/local_search/scheduling/scheduling_problem.hpp"

namespace btlang::local {

// The serial schedule generation scheme: each task of a list in turn starts as early as those before it
// allow.
class SerialScheduler {
 public:
  SerialScheduler(const LocalModel& model, const SchedulingProblem& problem);

  // The list keeps to the precedences. Starts may pass their latest.
  void schedule(std::span<const TaskId> list, std::span<const std::uint32_t> modes);
  // Whether `justify` serves: the objective is the makespan, and time can be turned round.
  [[nodiscard]] bool can_justify() const { return can_justify_; }
  // After `schedule`: moves all tasks as late as they can go and then as early again, which never lengthens
  // the schedule (Valls, Ballestín and Quintanilla, 2005). The list follows.
  void justify(std::span<TaskId> list, std::span<const std::uint32_t> modes);

  [[nodiscard]] Int start(TaskId task) const { return starts_[task]; }
  [[nodiscard]] std::span<const Precedence* const> before(TaskId task) const { return precedences_[0][task]; }
  [[nodiscard]] std::span<const Precedence* const> after(TaskId task) const { return precedences_[1][task]; }
  [[nodiscard]] Work work() const { return work_; }

 private:
  // The room on several resources is packed into one word, with a guard bit above each field.
  using Word = std::uint64_t;

  struct Placed {
    Int start;
    const Booking* booking;
  };
  struct Way {
    const Mode* mode;
    Int length;
    std::vector<Word> demands;  // Empty if it has none.
  };

  void pack_resources();
  [[nodiscard]] const Way& way(TaskId task, std::span<const std::uint32_t> modes) const {
    return ways_[first_way_[task] + modes[task]];
  }
  template <bool kBackwards>
  void pass(std::span<const TaskId> list, std::span<const std::uint32_t> modes);
  Int fit_machine(const Booking& booking, Int start);
  Int fit_resources(const Way& way, Int start);
  Int fit(TaskId task, const Way& way, Int start);
  std::size_t split(std::size_t step, Int time);
  void place(const Way& way, Int start);

  const SchedulingProblem* problem_;
  std::array<std::vector<std::vector<const Precedence*>>, 2> precedences_;
  std::vector<Way> ways_;
  std::vector<std::size_t> first_way_;
  std::vector<const Domain*> gapped_;
  std::vector<TaskId> fixed_;
  std::vector<Word> full_room_;
  std::vector<Word> guards_;
  bool can_justify_;

  std::vector<Int> starts_;
  std::vector<std::vector<Placed>> placed_;  // On each machine, in order.
  std::vector<Int> busy_;
  // The profile of the cumulative resources: when each step begins, and its room.
  std::vector<Int> times_;
  std::vector<Word> room_;
  std::size_t steps_ = 0;
  std::size_t found_step_ = 0;
  std::vector<std::pair<Int, TaskId>> ends_;
  Work work_ = 0;
};

}  // namespace btlang::local
