#pragma once

#include <memory>

#include "runtime/trace/trace.hpp"

namespace btlang::trace {

// A partial assignment, and what the constraints make of it. It fills in a step's deductions and rejection.
class Assigner {
 public:
  Assigner() = default;
  Assigner(const Assigner&) = delete;
  Assigner& operator=(const Assigner&) = delete;
  virtual ~Assigner() = default;

  // Takes the clues.
  virtual void start(Step& step) = 0;
  // Nothing once all are assigned. Helpers come last.
  [[nodiscard]] virtual std::optional<std::uint32_t> next_variable() const = 0;
  [[nodiscard]] virtual const Domain& values_left(std::uint32_t variable) const = 0;
  // Makes the step's choice. The first objective must be able to end up among `useful`.
  virtual void choose(Step& step, Interval useful) = 0;
  // Takes back the last choice, whether or not it failed.
  virtual void undo() = 0;
  // Once all are assigned.
  virtual std::span<const Int> values() = 0;
};

// Both take clues that are inside their domains and agree. Naming the variables at fault
// would take the first longer than its search.
std::unique_ptr<Assigner> make_checking_assigner(const Model& model, std::span<const Clue> clues,
                                                 bool names_variables);
std::unique_ptr<Assigner> make_propagating_assigner(const Model& model, std::span<const Clue> clues,
                                                    const StopFlag* stop);

}  // namespace btlang::trace
