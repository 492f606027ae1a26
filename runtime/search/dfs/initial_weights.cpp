#include "runtime/search/dfs/initial_weights.hpp"

#include <cmath>
#include <numeric>

#include "runtime/compile/inputs.hpp"
#include "runtime/compile/linear_sums.hpp"

namespace btlang {

std::vector<float> involvement_of(const Problem& problem) {
  std::vector<float> involvement(problem.variables.size(), 1);
  for (const Differs& pair : problem.differs) {
    for (const Var var : {pair.first, pair.second}) ++involvement[var.index()];
  }
  const auto add = [&](const std::vector<std::uint32_t>& scope, float amount) {
    for (const std::uint32_t variable : scope) involvement[variable] += amount;
  };
  for (std::size_t at = 0; at < problem.clauses.size(); ++at) add(scope_of(problem, problem.clauses[at]), 1);
  for (const Primitive& primitive : problem.primitives) {
    const auto* linear = std::get_if<Linear>(&primitive);
    const auto* different = std::get_if<AllDifferent>(&primitive);
    if (linear == nullptr) {
      add(scope_of(problem, primitive),
          different != nullptr ? std::sqrt(static_cast<float>(different->items.size())) : 1);
      continue;
    }
    const SumReach reach = reach_of(linear->sum, problem);
    const float scale =
        static_cast<float>(linear->sum.size()) / static_cast<float>(reach.max - reach.min + 1);
    for (const auto [weight, var] : linear->sum.vars) {
      const Interval bounds = bounds_of(var, problem);
      involvement[var.index()] += scale * static_cast<float>(weight * (Wide{bounds.max} - bounds.min));
    }
    for (const auto [weight, lit] : linear->sum.lits)
      involvement[problem.atoms[lit.atom()].var.index()] += scale * static_cast<float>(weight);
  }
  const float mean =
      std::accumulate(involvement.begin(), involvement.end(), 0.0F) / static_cast<float>(involvement.size());
  for (float& each : involvement) each /= mean;
  return involvement;
}

}  // namespace btlang
