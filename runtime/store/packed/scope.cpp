#include "runtime/store/packed/scope.hpp"

#include <algorithm>

#include "runtime/compile/inputs.hpp"

namespace btlang {
namespace {

void add_variable_of(const Problem& problem, Lit lit, std::vector<std::uint32_t>& variables) {
  if (lit.atom() != 0) variables.push_back(problem.atoms[lit.atom()].var.index());
}

std::vector<std::uint32_t> each_once(std::vector<std::uint32_t> variables) {
  std::ranges::sort(variables);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

}  // namespace

std::vector<std::uint32_t> scope_of(const Problem& problem, const Primitive& primitive) {
  std::vector<std::uint32_t> variables;
  for_each_input(
      primitive, [&](Var var) { variables.push_back(var.index()); },
      [&](Lit lit) { add_variable_of(problem, lit, variables); });
  return each_once(std::move(variables));
}

std::vector<std::uint32_t> scope_of(const Problem& problem, std::span<const Lit> clause) {
  std::vector<std::uint32_t> variables;
  for (const Lit lit : clause) add_variable_of(problem, lit, variables);
  return each_once(std::move(variables));
}

}  // namespace btlang
