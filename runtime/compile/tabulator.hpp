#pragma once

#include <vector>

#include "runtime/compile/problem_builder.hpp"
#include "runtime/model/model_structure.hpp"

namespace btlang {

// Turns a requirement over few variables of few values into a table, by trying every combination.
class Tabulator {
 public:
  explicit Tabulator(ProblemBuilder& builder)
      : builder_(&builder), structure_(builder.problem().structure.get()) {}

  // False if that would be too much work, or no gain.
  bool try_add(Requirement requirement);

 private:
  [[nodiscard]] bool gains(Term condition) const;

  ProblemBuilder* builder_;
  const ModelStructure* structure_;
  std::vector<Int> values_;
  std::uint64_t steps_ = 0;
};

}  // namespace btlang
