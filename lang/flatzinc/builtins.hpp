#pragma once

#include <optional>
#include <string_view>

#include "lang/flatzinc/call.hpp"

namespace btlang::flatzinc {

// A FlatZinc predicate. Most are relations; a function is one that gives one argument from the others.
struct Builtin {
  using Build = Term (*)(Call&);

  std::string_view name;
  // A letter for each argument: i an integer, b a Boolean, c a constant, s a constant set.
  // I, B and C are arrays.
  std::string_view signature;
  // A relation's condition, or a function's value.
  Build build;
  // For a function: the argument that its value must equal.
  std::optional<std::size_t> result;
  // For a function whose value may not fit 64 bits: its condition, put so that nothing overflows.
  Build without_overflow = nullptr;
};

struct Predicate {
  const Builtin* builtin;
  Form form;
};

// Also knows each built-in's NAME_reif and NAME_imp.
std::optional<Predicate> find_predicate(std::string_view name);

// int_lin_eq, which can define any variable that has a coefficient of 1 or -1.
bool is_linear_equation(const Statement& statement);

// The argument that a statement gives from the others, if any: a function's result or a reified truth.
std::optional<std::size_t> result_position(const Statement& statement);

// What that argument must equal. Throws Overflow.
Term result_of(Call& call);

// The condition under which the statement holds, given that what the call needs does.
Term condition_of(Call& call);

// Visits each variable among a statement's arguments, as often as it stands there.
template <class Visit>
void for_each_variable(const Program& program, const Statement& statement, Visit visit) {
  const auto arguments = program.arguments_of(statement);
  const std::string_view signature = statement.builtin->signature;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (at < signature.size() && signature[at] == 'C') continue;
    for (const Scalar scalar : program[arguments[at]]) {
      if (scalar.is_variable()) visit(scalar.variable());
    }
  }
}

}  // namespace btlang::flatzinc
