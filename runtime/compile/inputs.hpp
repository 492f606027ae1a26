#pragma once

#include <algorithm>
#include <ranges>

#include "runtime/compile/problem.hpp"

namespace btlang {

// Visits each variable that a constraint, or a part of one, reads as a number, and each literal that it
// reads.
template <class Part, class OnVar, class OnLit>
void for_each_input(const Part& part, const OnVar& on_var, const OnLit& on_lit) {
  const auto descend = [&](const auto&... inner) { (for_each_input(inner, on_var, on_lit), ...); };
  if constexpr (std::same_as<Part, Var>) {
    on_var(part);
  } else if constexpr (std::same_as<Part, Lit>) {
    if (part.atom() != 0) on_lit(part);
  } else if constexpr (std::same_as<Part, View> || std::same_as<Part, WeightedVar>) {
    descend(part.var);
  } else if constexpr (std::same_as<Part, WeightedLit>) {
    descend(part.lit);
  } else if constexpr (std::same_as<Part, Primitive>) {
    std::visit(descend, part);
  } else if constexpr (std::ranges::range<Part>) {
    for (const auto& item : part) descend(item);
  } else {
    std::apply(descend, part.inputs());
  }
}

// The indices of the variables that a constraint or a clause reads, rising, each once. It polls the
// StopScope.
template <class Constraint>
std::vector<std::uint32_t> scope_of(const Problem& problem, const Constraint& constraint) {
  poll_stop();
  std::vector<std::uint32_t> variables;
  const auto add = [&](Var var) { variables.push_back(var.index()); };
  for_each_input(constraint, add, [&](Lit lit) { add(problem.atoms[lit.atom()].var); });
  std::ranges::sort(variables);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

}  // namespace btlang
