#pragma once

#include <array>
#include <set>
#include <span>
#include <vector>

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// Tasks that share resources. Two tasks get one literal for their order, however many resources they share.
class ScheduleEncoder {
 public:
  explicit ScheduleEncoder(ProblemBuilder& builder) : builder_(&builder) {}

  // False, with only the domains narrowed, if the numbers are too large for the propagators.
  bool try_add(std::vector<Task> tasks, View capacity);

 private:
  void keep_apart(const Task& first, const Task& second);
  bool order_clashing_pairs(std::span<const Task> tasks, Int capacity);

  ProblemBuilder* builder_;
  std::set<std::array<View, 4>> ordered_;
};

}  // namespace btlang
