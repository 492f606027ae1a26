#pragma once

#include "runtime/search/batch/program.hpp"

namespace btlang::batch {

// Appends levels to a Program, and instructions to its last level.
class LevelWriter {
 public:
  explicit LevelWriter(Program& program) : program_(&program) {}

  // Starts a level that tries these values.
  Value choose_from(const Domain& domain);

  Value add(Value total, Int coefficient, Value addend);
  // For a node whose term is not a sum.
  Value operation(const Rules::Node& node, std::span<const Value> operands);
  // One step of an And, Or, Xor, Min or Max.
  Value combine(Op op, Value first, Value second);
  Value is_within(Value value, Interval range);

  // With `is_spent`, the last instruction made the value, and nothing else reads it.
  void keep_within(Value value, Interval range, bool is_spent = false);
  void keep_outside(Value value, Interval range, bool is_spent = false);
  // Adds a value to a set of those from `base`. Only those that have a bit in `scarce` are kept in it.
  Column mark(Column marks, Int base, Lane scarce, Value value);

  [[nodiscard]] std::size_t written() const { return program_->levels.back().instructions.size(); }

 private:
  Value compute(Instruction instruction);
  Column column_of(Value value);
  void keep(Code code, Value value, Interval range, bool is_spent);

  Program* program_;
};

}  // namespace btlang::batch
