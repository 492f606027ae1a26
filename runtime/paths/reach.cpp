#include "runtime/paths/reach.hpp"

#include "runtime/paths/radix_heap.hpp"

namespace btlang::paths {
namespace {

Int least_move_cost(const PathRun& run) {
  if (run.measure() != StateSpace::Measure::Cost) return 1;
  Int least = kMaxMagnitude;
  for (const Move& move : run.model().state_space.value().moves) {
    least = std::min(least, run.model().terms.bounds(move.cost).min);
  }
  return std::max<Int>(least, 0);
}

void relax(SearchTree& tree, std::span<const StateId> batch, BigArray<Int>& costs, RadixHeap& heap) {
  const Successors& successors = tree.expand(batch);
  const auto ids = tree.add(successors, batch);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    const StateId source = batch[successors.source(at)];
    const Int cost = saturate(Wide{costs[source]} + successors.cost(at));
    if (ids[at] == costs.size()) {
      costs.push_back(cost);
    } else if (cost < costs[ids[at]]) {
      costs[ids[at]] = cost;
      tree.set_parent(ids[at], source);
    } else {
      continue;
    }
    heap.push({cost, ids[at]});
  }
}

}  // namespace

Reach breadth_first(PathRun& run, SearchTree& tree, std::size_t most_states) {
  std::optional<StateId> target = tree.first_target_from(0);
  StateId level_end = 0;
  Int steps = 0;
  // The tree's states are the queue.
  for (StateId next = 0; !target && next < tree.size();) {
    if (tree.size() > most_states) return {.gave_up = true};
    if (next == level_end) {
      level_end = tree.size();
      if (run.measure() == StateSpace::Measure::Steps) run.driver().set_bound(++steps);
    }
    const StateId known = tree.size();
    const StateId count = std::min<StateId>(Expander::kBatch, level_end - next);
    tree.grow_from_range(next, count);
    next += count;
    target = tree.first_target_from(known);
  }
  return {.target = target};
}

Reach cheapest_first(PathRun& run, SearchTree& tree, BigArray<Int>& costs, bool all_ties) {
  const Int least_step = least_move_cost(run);
  RadixHeap heap(run.memory());
  heap.push({0, 0});
  costs.push_back(0);
  std::vector<StateId> batch;
  std::vector<bool> at_target{tree.first_target_from(0).has_value()};
  std::optional<StateId> target;
  while (!heap.empty() && (!target || (all_ties && heap.least_cost() <= costs[*target]))) {
    run.driver().set_bound(target ? costs[*target] : heap.least_cost());
    // No move can bring any of these states' costs down.
    const Int settled = saturate(Wide{heap.least_cost()} + least_step);
    for (batch.clear(); batch.size() < Expander::kBatch && !heap.empty() && heap.least_cost() <= settled;) {
      const auto [cost, state] = heap.pop();
      if (cost != costs[state]) continue;
      if (!at_target[state]) batch.push_back(state);
      if (at_target[state] && !target) target = state;
    }
    const StateId known = tree.size();
    relax(tree, batch, costs, heap);
    at_target.resize(tree.size());
    run.expander().for_each_target(tree.table().state(known), tree.size() - known,
                                   [&](std::size_t at) { at_target[known + at] = true; });
  }
  return {.target = target};
}

}  // namespace btlang::paths
