#pragma once

#include "runtime/local_search/model/local_model.hpp"

namespace btlang::local {

// That `upper >= lower + gap`, where a missing variable counts as 0. An equation may also have a floor, and
// then says `upper == max(lower + gap, floor)`.
struct Difference {
  VariableId upper = kNone;
  VariableId lower = kNone;
  Int gap = 0;
  bool is_equation = false;
  std::optional<Int> floor;
};

enum class Residual : std::uint8_t { Holds, Fails, Differences, Unknown };

// Partial evaluation: what is left of a condition once one variable has a value. It sees through the many
// ways to write "if this arc is taken", such as an implication, a variable index or a "big M".
// Where it gives Differences, it has added to `differences` some that together say the same.
Residual residual_of(const LocalModel& model, Term condition, VariableId variable, Int value,
                     std::vector<Difference>& differences);

}  // namespace btlang::local
