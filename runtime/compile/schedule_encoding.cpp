#include "runtime/compile/schedule_encoding.hpp"

#include <algorithm>
#include <array>

#include "runtime/compile/linear_encoding.hpp"

namespace btlang {
namespace {

constexpr Int kLargest = kMaxMagnitude / 16;

bool numbers_fit(const ProblemBuilder& builder, std::span<const Task> tasks, View capacity) {
  Wide total = builder.max(capacity);
  for (const Task& task : tasks) {
    total += Wide{builder.max(task.length)} + builder.max(task.demand);
    if (std::max({builder.max(task.start), -builder.min(task.start), magnitude(task.start.offset)}) >
        kLargest)
      return false;
  }
  return total <= kLargest;
}

// How far the first task runs past the start of the second, given that it has a length.
LinearForm overrun(const ProblemBuilder& builder, const Task& first, const Task& second) {
  LinearForm form = difference(first.start, second.start);
  const bool optional = builder.min(first.length) == 0 && builder.size(first.length) == 2;
  return optional ? form.add(Wide{builder.max(first.length)}) : form.add(1, first.length);
}

}  // namespace

void ScheduleEncoder::keep_apart(const Task& first, const Task& second) {
  ProblemBuilder& builder = *builder_;
  const auto always_before = [&](const Task& early, const Task& late) {
    return builder.max(early.start) + builder.max(early.length) <= builder.min(late.start);
  };
  if (always_before(first, second) || always_before(second, first) ||
      ordered_.contains({second.start, second.length, first.start, first.length}) ||
      !ordered_.insert({first.start, first.length, second.start, second.length}).second) {
    return;
  }
  const Lit first_runs = builder.at_least(first.length, 1);
  const Lit second_runs = builder.at_least(second.length, 1);
  const Lit before = builder.add_literal(Role::Helper);
  const Lit after =
      first_runs == kTrueLit && second_runs == kTrueLit ? ~before : builder.add_literal(Role::Helper);
  builder.add_clause({before, after, ~first_runs, ~second_runs});
  builder.add_clause({~before, ~after});
  for (const Lit order : {before, after}) {
    for (const Lit runs : {first_runs, second_runs}) builder.add_clause({~order, runs});
  }
  add_linear(builder, overrun(builder, first, second), Linear::Relation::AtMost, before);
  add_linear(builder, overrun(builder, second, first), Linear::Relation::AtMost, after);
}

// The tasks come by falling demand. Returns whether the orders say all that the resource does.
bool ScheduleEncoder::order_clashing_pairs(std::span<const Task> tasks, Int capacity) {
  const auto clash = [&](std::size_t first, std::size_t second) {
    return builder_->min(tasks[first].demand) + builder_->min(tasks[second].demand) > capacity;
  };
  std::size_t exclusive = 1;
  while (exclusive < tasks.size() && clash(exclusive - 1, exclusive)) ++exclusive;
  if (exclusive > 2 && exclusive <= builder_->parameters().tasks_in_edge_finding)
    builder_->add(Disjunctive{{tasks.begin(), tasks.begin() + static_cast<Int>(exclusive)}});
  if (ordered_.size() + exclusive * tasks.size() > builder_->parameters().ordered_pairs) return false;
  for (std::size_t first = 0; first < exclusive; ++first) {
    for (std::size_t second = first + 1; second < tasks.size() && clash(first, second); ++second) {
      keep_apart(tasks[first], tasks[second]);
    }
  }
  return exclusive == tasks.size();
}

bool ScheduleEncoder::try_add(std::vector<Task> tasks, View capacity) {
  ProblemBuilder& builder = *builder_;
  const Domain not_negative(0, kMaxMagnitude);
  builder.narrow(capacity, not_negative);
  for (const Task& task : tasks) {
    builder.narrow(task.length, not_negative);
    builder.narrow(task.demand, not_negative);
  }
  std::erase_if(tasks, [&](const Task& task) {
    return builder.max(task.length) == 0 || builder.max(task.demand) == 0;
  });
  if (!numbers_fit(builder, tasks, capacity)) return false;
  Int most_needed = 0;
  for (const Task& task : tasks) {
    add_linear(builder, difference(task.demand, capacity), Linear::Relation::AtMost,
               builder.at_least(task.length, 1));
    most_needed += builder.max(task.demand);
  }
  if (tasks.size() < 2 || most_needed <= builder.min(capacity)) return true;
  // Large demands first, so that reasons name few tasks.
  std::ranges::stable_sort(tasks, std::greater<>(),
                           [&](const Task& task) { return builder.min(task.demand); });
  if (!builder.learning() || !order_clashing_pairs(tasks, builder.max(capacity))) {
    builder.add(Cumulative{std::move(tasks), capacity});
  }
  return true;
}

}  // namespace btlang
