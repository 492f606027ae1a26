// Chooses the propagators of linear constraints.
#pragma once

#include <optional>
#include <span>

#include "runtime/compile/linear_sums.hpp"
#include "runtime/propagators/differences.hpp"
#include "runtime/propagators/linear.hpp"
#include "runtime/propagators/linear_not_equal.hpp"

namespace btlang {

// Posts that the sum is at most the bound if the condition holds. `reach` is as reach_of gives it.
template <Store S>
void post_inequality(S& store, LinearSum sum, Wide bound, Lit condition, const SumReach& reach) {
  constexpr std::size_t kShortestTracked = 4;
  if (!reach.fits_int(bound)) return store.add(LinearPropagator<Wide>(std::move(sum), bound, condition));
  const auto small_bound = static_cast<Int>(bound);
  if constexpr (requires { store.slack(); }) {
    if (sum.size() >= kShortestTracked) {
      return store.add_with_slack(TrackedLinearPropagator(sum, small_bound, condition), sum, small_bound,
                                  condition, static_cast<Int>(reach.widest_term));
    }
  }
  store.add(LinearPropagator<Int>(std::move(sum), small_bound, condition));
}

template <Store S>
void post_differences(S& store, std::vector<Difference> edges) {
  if (edges.empty()) return;
  std::ranges::stable_sort(edges, {}, polling([](const Difference& edge) { return edge.from; }));
  const auto graph =
      std::make_shared<DifferenceGraph>(std::move(edges), 2 * store.problem().variables.size());
  const std::vector<Difference>& sorted = graph->edges();
  std::vector<std::uint32_t> conditional;
  for (std::uint32_t first = 0, at = 0; at < sorted.size(); ++at, poll_stop()) {
    if (sorted[at].condition != kTrueLit) conditional.push_back(at);
    if (at + 1 < sorted.size() && sorted[at + 1].from == sorted[at].from) continue;
    store.add(DifferencesFrom(graph, first, at + 1));
    first = at + 1;
  }
  const auto condition_of = [&](std::uint32_t index) { return sorted[index].condition; };
  std::ranges::stable_sort(conditional, {}, polling(condition_of));
  for (auto first = conditional.begin(); first != conditional.end(); poll_stop()) {
    const auto end = std::find_if(first, conditional.end(), [&](std::uint32_t index) {
      return condition_of(index) != condition_of(*first);
    });
    store.add(DifferencesUnder(graph, {first, end}));
    first = end;
  }
}

// Takes many at once, so that the differences among them share one graph.
template <Store S>
void post_linears(S& store, std::span<const Linear* const> linears) {
  std::vector<Difference> edges;
  const auto post_side = [&](const LinearSum& sum, Wide bound, Lit condition) {
    const SumReach reach = reach_of(sum, store.problem());
    if (!is_difference(sum) || !reach.fits_int(bound))
      return post_inequality(store, sum, bound, condition, reach);
    const Var first = sum.vars[0].var;
    const Var second = sum.vars[1].var;
    edges.push_back({static_cast<Int>(-bound), first, -second, condition});
    edges.push_back({static_cast<Int>(-bound), second, -first, condition});
  };
  for (const Linear* linear : linears) {
    poll_stop();
    if (linear->relation == Linear::Relation::NotEqual) store.add(LinearNotEqualPropagator(*linear));
    for_each_side(*linear, [&](const Linear& side) { post_side(side.sum, side.bound, side.condition); });
  }
  post_differences(store, std::move(edges));
}

}  // namespace btlang
