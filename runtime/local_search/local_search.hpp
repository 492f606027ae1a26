#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/local_search/random.hpp"

namespace btlang::local {

// A search that changes whole assignments of a LocalModel. It finds solutions, and proves nothing.
class LocalSearch {
 public:
  LocalSearch() = default;
  LocalSearch(const LocalSearch&) = delete;
  LocalSearch& operator=(const LocalSearch&) = delete;
  virtual ~LocalSearch() = default;

  // Goes on until work() reaches `until`.
  virtual void run(Work until) = 0;
  [[nodiscard]] virtual Work work() const = 0;

  // Learns of a solution that beats its best, and takes it as its best if it can.
  virtual void adopt(std::span<const Int> values, Int objective) = 0;
  // Writes the variables that it decides, as they are in its best solution.
  virtual void write_best(std::span<Int> values) = 0;
  [[nodiscard]] std::optional<Int> best_objective() const { return best_objective_; }
  [[nodiscard]] bool beats_best(Int objective) const {
    return !best_objective_ || objective < *best_objective_;
  }
  // How well its method suits the model and the moment, where 1 is usual.
  [[nodiscard]] virtual double promise() const { return 1; }

 protected:
  std::optional<Int> best_objective_;
};

}  // namespace btlang::local
