#pragma once

#include <span>
#include <vector>

#include "runtime/model/stop_flag.hpp"
#include "runtime/model/terms.hpp"

namespace btlang {

// The terms that `roots` depend on, themselves included, with operands before their users.
// Throws Stopped, as does making an Evaluator.
std::vector<Term> reachable_terms(const Terms& terms, std::span<const Term> roots,
                                  const StopFlag* stop = nullptr);

// Works out some terms, again and again, as a flat program. Making one costs only what the roots reach.
class Evaluator {
 public:
  Evaluator(const Terms& terms, std::span<const Term> roots, const StopFlag* stop = nullptr);

  // The indices of the variables that the roots depend on.
  [[nodiscard]] std::span<const std::uint32_t> variables() const { return variables_; }

  // `values` is indexed as the Model's variables are. Those in variables() must be inside their domains.
  void run(std::span<const Int> values);

  // The value of the root at this position, in the last run.
  Int operator[](std::size_t root) const { return slots_[root_slots_[root]]; }

 private:
  struct Step {
    Term term;
    std::uint32_t operand_count;
  };

  const Terms* terms_;
  std::vector<std::uint32_t> variables_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> operand_slots_;
  std::vector<std::uint32_t> root_slots_;
  std::vector<Int> slots_;  // Variables, then constants, then a slot for each step.
  std::vector<Int> gathered_;
};

}  // namespace btlang
