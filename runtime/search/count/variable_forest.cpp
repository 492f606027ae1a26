#include "runtime/search/count/variable_forest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/model/disjoint_sets.hpp"
#include "runtime/search/count/sweep_order.hpp"

#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;
constexpr std::size_t kMostEnteringOnAverage = 64;
constexpr std::size_t kMostEnteringBeyond = 1 << 16;

// The helper variables, and those that compiling added and that may depend on one. Any other added variable
// has one value in each solution, and so may be counted as if it were a decision.
std::vector<bool> find_existential(const Problem& problem, const LiveConstraints& constraints) {
  const std::size_t count = problem.variables.size();
  DisjointSets linked(count + 1);
  for (std::uint32_t variable = 0; variable < count; ++variable) {
    if (problem.variables[variable].role == Role::Helper) linked.join(variable, count);
  }
  for (std::uint32_t constraint = 0; constraint < constraints.size(); ++constraint) {
    poll_stop();
    std::uint32_t previous = kNone;
    for (const std::uint32_t variable : constraints.scope(constraint)) {
      if (problem.variables[variable].role == Role::Decision) continue;
      if (previous != kNone) linked.join(previous, variable);
      previous = variable;
    }
  }
  std::vector<bool> existential(count);
  for (std::size_t variable = 0; variable < count; ++variable)
    existential[variable] = linked.find(variable) == linked.find(count);
  return existential;
}

// The elimination tree: for each place in the order, the place of its parent.
std::vector<std::uint32_t> find_parents(std::span<const std::uint32_t> order,
                                        const LiveConstraints& constraints) {
  std::vector<std::uint32_t> parents(order.size(), kNone);
  std::vector<std::uint32_t> last_met(constraints.size(), kNone);
  DisjointSets trees(order.size());
  for (auto at = static_cast<std::uint32_t>(order.size()); at-- > 0;) {
    poll_stop();
    for (const std::uint32_t constraint : constraints.on(order[at])) {
      const std::uint32_t later = std::exchange(last_met[constraint], at);
      if (later == kNone) continue;
      const std::size_t root = trees.find(later);
      if (trees.join(root, at)) parents[root] = at;
    }
  }
  return parents;
}

}  // namespace

VariableForest::VariableForest(const Domains& domains, const LiveConstraints& constraints)
    : node_of_(domains.problem().variables.size(), kNone) {
  const std::vector<bool> existential = find_existential(domains.problem(), constraints);
  auto [order, subproblems] = plan_sweep(domains, constraints);
  subproblems_ = subproblems;
  std::ranges::stable_partition(order, [&](std::uint32_t variable) { return !existential[variable]; });
  list_entering(constraints, place_nodes(order, find_parents(order, constraints)));
  for (Node& node : nodes_) node.only_needs_one = existential[node.variable];
}

// Smaller trees come before their larger neighbours. Returns each node's parent.
std::vector<std::uint32_t> VariableForest::place_nodes(std::span<const std::uint32_t> order,
                                                       std::span<const std::uint32_t> parents) {
  std::vector<std::uint32_t> sizes(order.size(), 1);
  for (std::size_t at = order.size(); at-- > 0;) {
    if (parents[at] != kNone) sizes[parents[at]] += sizes[at];
  }
  std::vector<std::uint32_t> largest_first(order.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater<>(), [&](std::uint32_t at) { return sizes[at]; });

  nodes_.resize(order.size());
  std::vector<std::uint32_t> parent_nodes(order.size(), kNone);
  std::vector<std::uint32_t> room_ends(order.size());
  std::uint32_t room_for_roots = size();
  for (const std::uint32_t at : largest_first) {
    std::uint32_t& room_end = parents[at] == kNone ? room_for_roots : room_ends[parents[at]];
    const std::uint32_t node = room_end - sizes[at];
    if (parents[at] != kNone) parent_nodes[node] = node_of_[order[parents[at]]];
    nodes_[node] = {order[at], room_end, parents[at] == kNone ? node : nodes_[parent_nodes[node]].root};
    node_of_[order[at]] = node;
    room_ends[at] = std::exchange(room_end, node);
  }
  return parent_nodes;
}

void VariableForest::list_entering(const LiveConstraints& constraints,
                                   std::span<const std::uint32_t> parents) {
  std::size_t room = kMostEnteringOnAverage * nodes_.size() + kMostEnteringBeyond;
  for (std::uint32_t constraint = 0; constraint < constraints.size() && has_short_fronts_; ++constraint) {
    if (!constraints.has_remainder(constraint)) continue;
    const auto [top, bottom] = std::ranges::minmax(
        constraints.scope(constraint), {}, [&](std::uint32_t variable) { return node_of_[variable]; });
    for (std::uint32_t node = node_of_[bottom]; node != node_of_[top]; node = parents[node]) {
      nodes_[node].entering.push_back(constraint);
      if (room-- == 0) has_short_fronts_ = false;
    }
  }
}

}  // namespace btlang
