#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "lang/value/value.hpp"
#include "runtime/model/evaluator.hpp"

namespace btlang {

// The top-level values of a spec, with each variable replaced by its value in one solution after another.
class SolutionView {
 public:
  explicit SolutionView(const Terms& terms) : terms_(&terms) {}

  // The values must last until the next call.
  void set_solution(std::span<const Int> values);
  // `value` is what the slot holds. What is undefined in this solution stays undefined.
  const Value& concrete(std::uint32_t slot, const Value& value);

 private:
  struct Entry {
    Evaluator evaluator;  // Of each symbol's term and the condition that it is defined.
    std::optional<Value> current;
  };

  const Terms* terms_;
  std::span<const Int> values_;
  std::unordered_map<std::uint32_t, Entry> entries_;
};

}  // namespace btlang
