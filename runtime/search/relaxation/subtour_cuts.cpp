#include "runtime/search/relaxation/subtour_cuts.hpp"

#include <algorithm>
#include <array>

#include "runtime/model/disjoint_sets.hpp"

namespace btlang {
namespace {

using Nodes = std::vector<std::uint32_t>;

constexpr double kTolerance = 1e-3;
constexpr double kLeastGain = 0.05;

struct Cut {
  Nodes side;
  double leaving;
};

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
std::vector<Cut> light_cuts(std::vector<Nodes> groups, std::size_t nodes, std::span<const Flow> flows) {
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
  std::vector<Cut> cuts;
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
    if (pull[last] < 2 - kLeastGain) cuts.push_back({groups[last], pull[last] / 2});
    groups[before].insert(groups[before].end(), groups[last].begin(), groups[last].end());
    for (const std::size_t other : alive)
      between[other][before] = between[before][other] += between[last][other];
  }
  return cuts;
}

// If a node on each side is visited, an arc leaves the side: so it holds fewer arcs than nodes, the loops
// of those two aside. Nothing if the values meet that.
std::optional<LinearProgramme::Row> row_for(const LinearProgramme::Tour& tour, const Cut& cut,
                                            std::span<const double> skipped) {
  // The smaller side says the same with fewer entries.
  const bool flip = 2 * cut.side.size() > tour.nodes;
  std::vector<bool> inside(tour.nodes, flip);
  for (const std::uint32_t node : cut.side) inside[node] = !flip;
  std::array<std::size_t, 2> surest{tour.nodes, tour.nodes};
  for (std::size_t node = 0; node < tour.nodes; ++node) {
    std::size_t& best = surest[inside[node] ? 1 : 0];
    if (best == tour.nodes || skipped[node] < skipped[best]) best = node;
  }
  if (cut.leaving + skipped[surest[0]] + skipped[surest[1]] > 1 - kLeastGain / 2) return std::nullopt;
  LinearProgramme::Row row{{}, std::ranges::count(inside, true) - 1};
  for (const auto& [from, to, column] : tour.arcs) {
    const Int weight =
        Int{inside[from] && inside[to]} - Int{from == to && (from == surest[0] || from == surest[1])};
    if (!column) row.bound -= weight;
    if (column && weight != 0) row.entries.push_back({*column, weight});
  }
  return row;
}

}  // namespace

std::vector<LinearProgramme::Row> subtour_cuts(const LinearProgramme::Tour& tour, const Simplex& simplex,
                                               Work& work) {
  std::vector<Flow> flows;
  std::vector<double> skipped(tour.nodes);
  for (const auto& [from, to, column] : tour.arcs) {
    const double amount = column ? simplex.value(*column) : 1;
    if (from == to) skipped[from] = amount;
    if (from != to && amount > kTolerance) flows.push_back({from, to, amount});
  }
  std::vector<LinearProgramme::Row> rows;
  const auto consider = [&](const Cut& cut) {
    if (auto row = cut.side.size() < tour.nodes ? row_for(tour, cut, skipped) : std::nullopt)
      rows.push_back(std::move(*row));
  };
  const auto without_skipped = [&](std::vector<Nodes> groups) {
    std::erase_if(
        groups, [&](const Nodes& group) { return group.size() == 1 && skipped[group[0]] > 1 - kTolerance; });
    return groups;
  };
  for (Nodes& piece : without_skipped(groups_joined_by(tour.nodes, flows, 0)))
    consider({std::move(piece), 0});
  if (rows.empty()) {
    std::vector<Nodes> groups = without_skipped(groups_joined_by(tour.nodes, flows, 1 - kTolerance));
    work += groups.size() * groups.size() * groups.size();
    std::ranges::for_each(light_cuts(std::move(groups), tour.nodes, flows), consider);
  }
  work += 2 * (rows.size() + 1) * tour.arcs.size() + 100 * tour.nodes;
  return rows;
}

}  // namespace btlang
