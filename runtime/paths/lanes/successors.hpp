#pragma once

#include "runtime/paths/lanes/state_layout.hpp"
#include "runtime/paths/memory/big_array.hpp"

namespace btlang::paths {

// The states that some states lead to, as parallel arrays.
struct Successors {
  Successors(MemoryBudget& budget, std::size_t state_words, bool keeps_costs)
      : words(state_words), has_costs(keeps_costs), states(budget), steps(budget), costs(budget) {}

  static Word step(std::uint32_t move, std::uint32_t source) { return Word{move} << 32U | source; }

  [[nodiscard]] std::size_t size() const { return steps.size(); }
  [[nodiscard]] const Word* state(std::size_t at) const { return states.data() + at * words; }
  [[nodiscard]] std::uint32_t move(std::size_t at) const {
    return static_cast<std::uint32_t>(steps[at] >> 32U);
  }
  [[nodiscard]] std::uint32_t source(std::size_t at) const { return static_cast<std::uint32_t>(steps[at]); }
  // 1 unless costs are kept.
  [[nodiscard]] Int cost(std::size_t at) const { return has_costs ? static_cast<Int>(costs[at]) : 1; }

  void resize(std::size_t count) {
    states.resize(count * words);
    steps.resize(count);
    if (has_costs) costs.resize(count);
  }

  void append(const Successors& more) {
    states.append(more.states);
    steps.append(more.steps);
    if (has_costs) costs.append(more.costs);
  }

  void copy(std::size_t from, std::size_t to) {
    for (std::size_t word = 0; word < words; ++word) states[to * words + word] = states[from * words + word];
    steps[to] = steps[from];
    if (has_costs) costs[to] = costs[from];
  }

  std::size_t words;
  bool has_costs;
  BigArray<Word> states;
  BigArray<Word> steps;
  BigArray<Word> costs;
};

}  // namespace btlang::paths
