#pragma once

#include "runtime/local_search/model/local_model.hpp"
#include "runtime/local_search/random.hpp"

namespace btlang::local {

// Variables under an AllDifferent that the moves keep true.
struct Permutation {
  std::vector<VariableId> members;
  Int first_value = 0;
  std::vector<VariableId> holders;  // Of each value from the first, or kNone.

  VariableId& holder(Int value) { return holders[static_cast<std::size_t>(value - first_value)]; }
  [[nodiscard]] Interval values() const { return {first_value, first_value + std::ssize(holders) - 1}; }
};

// Takes out of `constraints` some that share no variable, and gives their variables different `values`.
std::vector<Permutation> take_permutations(const LocalModel& model, std::vector<Term>& constraints,
                                           std::span<Int> values, Random& random);

}  // namespace btlang::local
