#pragma once

#include <chrono>

#include "runtime/trace/trace.hpp"

namespace btlang::trace {

// Carries a stepwise search to the request's goal. With an objective, it is searched once for the best
// value and, if more than one solution is wanted, again for all that have it.
class StepRun {
 public:
  StepRun(const Request& request, bool optimises, bool maximizes, Listener& listener,
          const StepObserver& observer);

  Answer answer(const std::function<void()>& search);

  [[nodiscard]] const Request& request() const { return *request_; }
  [[nodiscard]] bool optimises() const { return optimises_; }
  [[nodiscard]] bool is_improving() const { return is_improving_; }
  // The values of the first objective that are still of interest.
  [[nodiscard]] Interval useful_objectives() const;
  [[nodiscard]] bool wants(std::span<const Int> objectives) const;

  // Gives the step's number. Throws Stopped.
  std::uint64_t take(const Step& step);
  // After the step that completed it. Says whether the search should go on.
  bool found(const Solution& solution, std::uint32_t depth, std::uint64_t parent);

  void saw_states(std::uint64_t states) { answer_.statistics.states = states; }
  // Throws Stopped past the memory limit.
  void uses_memory(std::size_t bytes);

 private:
  struct Best {
    std::vector<Int> values;
    std::vector<std::uint32_t> moves;
  };

  void show_best();
  void report_progress();

  const Request* request_;
  bool optimises_;
  bool maximizes_;
  bool is_improving_;
  Listener* listener_;
  const StepObserver* observer_;
  Answer answer_;
  std::optional<Best> best_;
  std::uint64_t next_number_ = 0;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
};

}  // namespace btlang::trace
