#pragma once

#include <optional>
#include <vector>

#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// A Problem whose constraints only forbid pairs of values, restated: take one option of each choice, and no
// two that conflict. A choice is a variable's value, a needed value's place or the true one of some literals.
struct ExactCover {
  static constexpr std::uint32_t kNoOption = UINT32_MAX;

  struct Value {
    Int value = 0;
    std::uint32_t option = kNoOption;
  };

  struct Variable {
    std::vector<Value> values;
    // What it is unless an option says otherwise. Such a value rules out nothing, so it needs no option.
    std::optional<Int> otherwise;
  };

  struct Option {
    std::vector<Clue> assignments;  // Values that imply one another are one option.
    std::vector<std::uint32_t> conflicts;
  };

  std::vector<Variable> variables;
  std::vector<Option> options;
  std::vector<std::vector<std::uint32_t>> choices;
};

// About the work that `exact_cover_of` takes, if the Problem has that form and is small enough.
std::optional<Work> work_to_restate(const Problem& problem);

ExactCover exact_cover_of(const Problem& problem);

}  // namespace btlang
