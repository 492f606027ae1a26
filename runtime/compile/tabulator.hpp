#pragma once

#include <vector>

#include "runtime/compile/problem_builder.hpp"
#include "runtime/compile/term_usage.hpp"
#include "runtime/compile/thresholds.hpp"

namespace btlang {

// Turns a requirement over few variables of few values into a table, by trying every combination.
class Tabulator {
 public:
  Tabulator(ProblemBuilder& builder, const TermUsage& usage) : builder_(&builder), usage_(&usage) {}

  // False if that would be too much work, or no gain.
  bool try_add(Requirement requirement);

 private:
  [[nodiscard]] bool gains(Term condition) const;

  ProblemBuilder* builder_;
  const TermUsage* usage_;
  std::vector<Int> values_;
  std::uint64_t steps_ = 0;
};

}  // namespace btlang
