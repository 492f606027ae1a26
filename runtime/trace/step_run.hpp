#pragma once

#include "runtime/goal/goal_driver.hpp"
#include "runtime/trace/trace.hpp"

namespace btlang::trace {

// Numbers the steps of a stepwise search, and passes them on. With an objective, it is searched once for the
// best value and, if more than one solution is wanted, again for all that have it.
class StepRun {
 public:
  StepRun(GoalDriver& driver, bool optimises, bool maximizes, const StepObserver& observer)
      : driver_(&driver),
        optimises_(optimises),
        maximizes_(maximizes),
        is_improving_(optimises),
        observer_(&observer) {}

  Answer answer(const std::function<void()>& search);

  [[nodiscard]] const Request& request() const { return driver_->request(); }
  [[nodiscard]] bool optimises() const { return optimises_; }
  [[nodiscard]] bool is_improving() const { return is_improving_; }
  // The values of the first objective that are still of interest.
  [[nodiscard]] Interval useful_objectives() const;
  [[nodiscard]] bool wants(std::span<const Int> objectives) const;

  // Gives the step's number. Throws Stopped.
  std::uint64_t take(const Step& step);
  // After the step that completed it. Says whether the search should go on.
  bool found(const Solution& solution, std::uint32_t depth, std::uint64_t parent);

  void saw_states(std::uint64_t states) { driver_->statistics().states = states; }

 private:
  GoalDriver* driver_;
  bool optimises_;
  bool maximizes_;
  bool is_improving_;
  const StepObserver* observer_;
  std::uint64_t next_number_ = 0;
};

}  // namespace btlang::trace
