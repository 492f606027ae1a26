#include "runtime/search/relaxation/subtour_cuts.hpp"

#include <algorithm>

#include "runtime/model/disjoint_sets.hpp"

namespace btlang {
namespace {

using Nodes = std::vector<std::uint32_t>;

constexpr double kTolerance = 1e-3;

struct Flow {
  std::uint32_t from;
  std::uint32_t to;
  double amount;
};

std::vector<Nodes> groups_joined_by(std::size_t nodes, std::span<const Flow> flows, double least) {
  DisjointSets sets(nodes);
  for (const Flow flow : flows) {
    if (flow.amount >= least) sets.join(flow.from, flow.to);
  }
  std::vector<Nodes> groups(nodes);
  for (std::uint32_t node = 0; node < nodes; ++node) groups[sets.find(node)].push_back(node);
  std::erase_if(groups, [](const Nodes& group) { return group.empty(); });
  return groups;
}

// Stoer and Wagner's method: each round ends on one cut, and one of those is the lightest of all.
std::vector<Nodes> light_cuts(std::vector<Nodes> groups, std::size_t nodes, std::span<const Flow> flows) {
  std::vector<std::size_t> group_of(nodes);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::uint32_t node : groups[group]) group_of[node] = group;
  }
  const std::size_t size = groups.size();
  std::vector<std::vector<double>> between(size, std::vector<double>(size));
  for (const Flow flow : flows) {
    between[group_of[flow.from]][group_of[flow.to]] += flow.amount;
    between[group_of[flow.to]][group_of[flow.from]] += flow.amount;
  }
  std::vector<Nodes> cuts;
  std::vector<std::size_t> alive(size);
  std::iota(alive.begin(), alive.end(), 0);
  std::vector<double> pull(size);
  for (; alive.size() > 1; alive.pop_back()) {
    std::ranges::fill(pull, 0);
    for (auto next = alive.begin(); next != alive.end(); ++next) {
      std::iter_swap(next,
                     std::max_element(next, alive.end(), [&](auto a, auto b) { return pull[a] < pull[b]; }));
      for (auto rest = next + 1; rest != alive.end(); ++rest) pull[*rest] += between[*next][*rest];
    }
    const std::size_t last = alive.back();
    const std::size_t before = alive[alive.size() - 2];
    if (pull[last] < 2 - 50 * kTolerance) cuts.push_back(groups[last]);
    groups[before].insert(groups[before].end(), groups[last].begin(), groups[last].end());
    for (const std::size_t other : alive)
      between[other][before] = between[before][other] += between[last][other];
  }
  return cuts;
}

LinearProgramme::Row row_for(const LinearProgramme::Tour& tour, const Nodes& side) {
  // The smaller side says the same with fewer entries.
  const bool flip = 2 * side.size() > tour.nodes;
  std::vector<bool> inside(tour.nodes, flip);
  for (const std::uint32_t node : side) inside[node] = !flip;
  LinearProgramme::Row row{{}, std::ranges::count(inside, true) - 1};
  for (const auto& [from, to, column] : tour.arcs) {
    if (!inside[from] || !inside[to]) continue;
    column ? row.entries.push_back({*column, 1}) : static_cast<void>(--row.bound);
  }
  return row;
}

}  // namespace

std::vector<LinearProgramme::Row> subtour_cuts(const LinearProgramme::Tour& tour, const Simplex& simplex,
                                               Work& work) {
  std::vector<Flow> flows;
  for (const auto& [from, to, column] : tour.arcs) {
    const double amount = column ? simplex.value(*column) : 1;
    if (amount > kTolerance) flows.push_back({from, to, amount});
  }
  std::vector<Nodes> sides = groups_joined_by(tour.nodes, flows, 0);
  if (sides.size() == 1) {
    std::vector<Nodes> groups = groups_joined_by(tour.nodes, flows, 1 - kTolerance);
    work += groups.size() * groups.size() * groups.size();
    sides = light_cuts(std::move(groups), tour.nodes, flows);
  }
  std::vector<LinearProgramme::Row> rows;
  rows.reserve(sides.size());
  for (const Nodes& side : sides) rows.push_back(row_for(tour, side));
  work += 2 * (sides.size() + 1) * tour.arcs.size() + 100 * tour.nodes;
  return rows;
}

}  // namespace btlang
