#pragma once

#include <memory>
#include <span>
#include <vector>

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
  const Value& concrete(std::uint32_t slot, const Value& value) {
    const bool is_known =
        slot < entries_.size() && entries_[slot] && entries_[slot]->solution_number == solution_number_;
    return is_known ? entries_[slot]->current : work_out(slot, value);
  }

 private:
  struct Entry {
    Evaluator evaluator;  // Of each symbol's term and the condition that it is defined.
    Value current;
    std::uint64_t solution_number = 0;  // That `current` is for.
  };

  const Value& work_out(std::uint32_t slot, const Value& value);

  const Terms* terms_;
  std::span<const Int> values_;
  std::vector<std::unique_ptr<Entry>> entries_;  // By slot.
  std::uint64_t solution_number_ = 0;
};

}  // namespace btlang
