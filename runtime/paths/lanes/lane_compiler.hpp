#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "runtime/paths/lanes/lane_program.hpp"

namespace btlang::paths {

// Compiles terms over the state to a LaneProgram, each once.
class LaneCompiler {
 public:
  LaneCompiler(const Model& model, const StateLayout& layout);

  Mask condition(Term term);
  Mask all_of(std::span<const Term> conditions);
  Register number(Term term);
  // How far a condition is from holding, in the units of its sum if it has one.
  Register distance(Term term);
  // Adds 1 to `total` in the lanes of `mask`.
  Register add_if(Register total, Mask mask);

  // Gives the instruction a new register to fill.
  Register compute(Instruction instruction);
  void append(const Instruction& instruction) { program_.instructions.push_back(instruction); }
  std::uint32_t list(std::span<const std::uint32_t> entries);
  Word list(const FieldRun& run);

  // What is compiled between these two runs only for the lanes of `mask`, and is forgotten afterwards.
  void begin(Mask mask);
  void end();

  [[nodiscard]] const LaneProgram& program() const { return program_; }
  LaneProgram finish(std::uint32_t result);

 private:
  struct Compiled {
    std::optional<Register> number;
    std::optional<Mask> mask;
  };
  // Says that some bits of a word of the state have these values.
  struct Pattern {
    std::uint32_t word = 0;
    Word bits = 0;
    Word values = 0;
  };

  [[nodiscard]] std::optional<Pattern> pattern(Term term, bool wanted) const;
  [[nodiscard]] bool is_leaf(Term term) const;
  [[nodiscard]] std::optional<Interval> narrow_sum_bounds(Term term) const;
  void compile_operands_first(Term root);
  Compiled compile(Term term);
  Compiled compile_leaf(Term term);
  Compiled& entry(Term term);
  Register compiled_number(Term term);
  Mask compiled_condition(Term term);
  Mask decide(Instruction instruction);
  Mask match(const Pattern& pattern);
  Mask junction(std::span<const Term> conditions, bool wanted);
  Mask comparison(Term term, Interval sum_bounds);
  Register sum(std::span<const Term> addends, std::span<const Int> coefficients, Int offset);
  Register shifted_sum(std::span<const Term> addends, std::span<const Int> numbers);
  Register fold(Code code, std::span<const Term> operands);
  Register element(std::span<const Term> operands);
  Register lookup(Register key, const ConstantTable& table);
  Register any_operation(Term term);
  std::uint32_t list_numbers(std::span<const Term> operands);

  const Terms* terms_;
  LaneProgram program_;
  Register next_register_;
  std::unordered_map<std::uint32_t, Compiled> compiled_;
  // By coefficients and addends: a sum compiled outside every section, and its offset.
  std::map<std::vector<Int>, std::pair<Register, Int>> sums_;

  // The section being compiled.
  bool is_in_section_ = false;
  std::size_t section_start_ = 0;
  Register section_register_ = 0;
  std::vector<std::pair<Term, Compiled>> before_section_;
};

}  // namespace btlang::paths
