#pragma once

#include <vector>

#include "runtime/compile/problem.hpp"

namespace btlang {

// What the strategies of a learning search want to know about a Problem.
struct ProblemStructure {
  // A literal that puts one time before another.
  struct Order {
    Lit lit;
    Var early;
    Var late;
  };

  explicit ProblemStructure(const Problem& problem);

  std::vector<bool> is_time;      // For each variable: whether it starts a task.
  std::vector<bool> is_quantity;  // Whether a sum reads it, so that its values have an order that matters.
  std::vector<Order> orders;
  bool has_shared_resources = false;
  // For each constraint its variables, and for each variable its constraints.
  std::vector<std::uint32_t> scope_starts{0};
  std::vector<std::uint32_t> scope_variables;
  std::vector<std::uint32_t> use_starts;
  std::vector<std::uint32_t> uses;

  [[nodiscard]] std::span<const std::uint32_t> variables_of(std::uint32_t constraint) const {
    return {scope_variables.data() + scope_starts[constraint],
            scope_variables.data() + scope_starts[constraint + 1]};
  }
  [[nodiscard]] std::span<const std::uint32_t> constraints_on(std::size_t variable) const {
    return {uses.data() + use_starts[variable], uses.data() + use_starts[variable + 1]};
  }

 private:
  void find_quantities(const Problem& problem);
  void find_times(const Problem& problem);
  void link_scopes(const Problem& problem);
};

}  // namespace btlang
