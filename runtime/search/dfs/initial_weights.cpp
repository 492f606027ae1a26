#include "runtime/search/dfs/initial_weights.hpp"

#include <cmath>
#include <numeric>

#include "runtime/compile/inputs.hpp"
#include "runtime/compile/linear_sums.hpp"
#include "runtime/model/stopping.hpp"

namespace btlang {

std::vector<float> initial_weights_of(const Problem& problem) {
  std::vector<float> weights(problem.variables.size(), 1);
  for (const Differs& pair : problem.differs) {
    poll_stop();
    for (const Var var : {pair.first, pair.second}) ++weights[var.index()];
  }
  const auto add = [&](const std::vector<std::uint32_t>& scope, float amount) {
    poll_stop();
    for (const std::uint32_t variable : scope) weights[variable] += amount;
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
      weights[var.index()] += scale * static_cast<float>(weight * (Wide{bounds.max} - bounds.min));
    }
    for (const auto [weight, lit] : linear->sum.lits)
      weights[problem.atoms[lit.atom()].var.index()] += scale * static_cast<float>(weight);
  }
  const float mean =
      std::accumulate(weights.begin(), weights.end(), 0.0F) / static_cast<float>(weights.size());
  for (float& each : weights) each /= mean;
  return weights;
}

}  // namespace btlang
