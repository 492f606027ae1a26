#pragma once

#include <vector>

#include "runtime/compile/problem.hpp"

namespace btlang {

// Which way a variable moves an objective, for branchers that try the better values first.
struct Slope {
  int sign = 0;                    // 1 where the objective rises with the variable, or with `lookup`.
  const Lookup* lookup = nullptr;  // One that the variable indexes.

  // With a lookup: the variable's best value among those present.
  template <class Domains>
  [[nodiscard]] Int cheapest(const Domains& domains) const {
    const auto cost = [&](Int key) { return sign * lookup->values[key]; };
    Int best = domains.min(lookup->index);
    domains.for_each_value(lookup->index, [&](Int key) {
      if (cost(key) < cost(best)) best = key;
      return true;
    });
    return best - lookup->index.offset;
  }
};

// One for each variable.
std::vector<Slope> objective_slopes(const Objective& objective, const Problem& problem);

}  // namespace btlang
