#include "lang/flatzinc/definitions.hpp"

#include "lang/flatzinc/builtins.hpp"

namespace btlang::flatzinc {
namespace {

// The first variable that the statement can be solved for and that `wanted` accepts, or kNone.
template <class Wanted>
std::uint32_t definable_variable(const Program& program, const Statement& statement, Wanted wanted) {
  const auto arguments = program.arguments_of(statement);
  const auto accepts = [&](Scalar scalar) {
    return scalar.is_variable() && !program.variables[scalar.variable()].domain.fixed() && wanted(scalar);
  };
  if (const auto position = result_position(statement)) {
    const Scalar result = program[arguments[*position]][0];
    return accepts(result) ? result.variable() : kNone;
  }
  if (!is_linear_equation(statement) || arguments[0].size != arguments[1].size) return kNone;
  const auto coefficients = program[arguments[0]];
  const auto items = program[arguments[1]];
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (magnitude(program.bounds(coefficients[at]).min) == 1 && accepts(items[at]))
      return items[at].variable();
  }
  return kNone;
}

}  // namespace

std::vector<std::uint32_t> choose_definitions(const Program& program) {
  std::vector<std::uint32_t> definitions(program.variables.size(), kNone);
  std::vector<bool> chosen(program.statements.size());
  const auto choose = [&](auto wanted) {
    for (std::uint32_t index = 0; index < program.statements.size(); ++index) {
      if (chosen[index]) continue;
      const Statement& statement = program.statements[index];
      const std::uint32_t variable = definable_variable(program, statement, [&](Scalar scalar) {
        return definitions[scalar.variable()] == kNone && wanted(statement, scalar);
      });
      if (variable == kNone) continue;
      definitions[variable] = index;
      chosen[index] = true;
    }
  };
  choose([](const Statement& statement, Scalar scalar) { return statement.defines == scalar.variable(); });
  // An equation among the modeller's own variables has no direction, and stays a constraint.
  choose([&](const Statement& statement, Scalar scalar) {
    return !is_linear_equation(statement) || scalar == program.objective ||
           !program.variables[scalar.variable()].visible;
  });
  return definitions;
}

}  // namespace btlang::flatzinc
