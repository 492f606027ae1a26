#include "runtime/search/relaxation/capacity_cuts.hpp"

#include <algorithm>
#include <set>

namespace btlang {
namespace {

using Load = LinearProgramme::Load;
using Stops = std::vector<bool>;

constexpr double kLeastExcess = 0.05;

// The arcs inside a set of stops make paths, of which each carries no more than the capacity.
Int most_arcs(const Load& load, Int stops, Int needs) { return stops - ceil_div(needs, load.capacity); }

// Grows a set from one stop by whichever is most strongly tied to it, and keeps it where it is most broken.
Stops most_broken_set(const Load& load, std::span<const double> ties, std::size_t first, Work& work) {
  const std::size_t count = load.needs.size();
  Stops inside(count);
  Stops best;
  std::vector<double> pull(count);
  double arcs = 0;
  double worst = kLeastExcess;
  Int needs = 0;
  Int size = 0;
  for (std::size_t added = first; added != count; work += 2 * count) {
    inside[added] = true;
    arcs += pull[added];
    needs += load.needs[added];
    if (const double excess = arcs - static_cast<double>(most_arcs(load, ++size, needs)); excess > worst) {
      worst = excess;
      best = inside;
    }
    const std::span row = ties.subspan(added * count, count);
    double strongest = kLeastExcess;
    added = count;
    for (std::size_t stop = 0; stop < count; ++stop) {
      pull[stop] += row[stop];
      if (inside[stop] || load.needs[stop] == 0 || pull[stop] <= strongest) continue;
      strongest = pull[stop];
      added = stop;
    }
  }
  return best;
}

LinearProgramme::Row row_for(const LinearProgramme::Tour& tour, const Load& load, const Stops& inside) {
  Int needs = 0;
  for (std::size_t stop = 0; stop < tour.nodes; ++stop) needs += inside[stop] ? load.needs[stop] : 0;
  LinearProgramme::Row row{{}, most_arcs(load, std::ranges::count(inside, true), needs)};
  for (const auto& [from, to, column] : tour.arcs) {
    if (!inside[from] || !inside[to] || !load.adds_up[from * tour.nodes + to]) continue;
    column ? row.entries.push_back({*column, 1}) : static_cast<void>(--row.bound);
  }
  return row;
}

}  // namespace

std::vector<LinearProgramme::Row> capacity_cuts(const LinearProgramme::Tour& tour, const Simplex& simplex,
                                                Work& work) {
  std::vector<LinearProgramme::Row> rows;
  for (const Load& load : tour.loads) {
    std::vector<double> ties(tour.nodes * tour.nodes);
    for (const auto& [from, to, column] : tour.arcs) {
      if (!load.adds_up[from * tour.nodes + to]) continue;
      ties[from * tour.nodes + to] = ties[to * tour.nodes + from] += column ? simplex.value(*column) : 1;
    }
    std::set<Stops> broken;
    for (std::size_t first = 0; first < tour.nodes; ++first) {
      if (load.needs[first] != 0) broken.insert(most_broken_set(load, ties, first, work));
    }
    broken.erase(Stops());
    for (const Stops& inside : broken) rows.push_back(row_for(tour, load, inside));
    work += 2 * (broken.size() + 1) * tour.arcs.size();
  }
  return rows;
}

}  // namespace btlang
