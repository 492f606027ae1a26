#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/model/term.hpp"

namespace btlang {

class Interpreter;

// A global constraint is a native term while the spec runs, since only a whole statement shows whether it
// must hold outright. This puts its definition from stdlib/definitions.bt in its place everywhere else.
class Definitions {
 public:
  explicit Definitions(Interpreter& interpreter) : interpreter_(&interpreter) {}

  // The same term without native global constraints.
  Term expanded(Term term);
  // The same condition, with only those left that hold whenever it does.
  Term expanded_inside(Term condition);

 private:
  bool holds_global(Term term);
  bool is_done(Term term);
  Term result(Term term);
  Term with_expanded_operands(Term term);
  Term definition_of(Term global);

  Interpreter* interpreter_;
  // Both are by term.
  std::vector<bool> holds_global_;
  std::unordered_map<std::uint32_t, Term> results_;
};

}  // namespace btlang
