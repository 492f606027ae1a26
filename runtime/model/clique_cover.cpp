#include "runtime/model/clique_cover.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/model/stopping.hpp"

namespace btlang {

CliqueCover::CliqueCover(std::span<const Edge> edges, std::size_t nodes)
    : edges_(edges),
      starts_(edges.empty() ? 1 : nodes + 1),
      neighbours_(2 * edges.size()),
      covered_(2 * edges.size()) {
  for (const auto [from, to] : edges) {
    ++starts_[from];
    ++starts_[to];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const auto [from, to] : edges) {
    neighbours_[--starts_[from]] = to;
    neighbours_[--starts_[to]] = from;
  }
  for (std::size_t node = 0; node + 1 < starts_.size(); ++node) {
    poll_stop();
    std::sort(neighbours_.begin() + starts_[node], neighbours_.begin() + starts_[node + 1]);
  }
}

std::size_t CliqueCover::place_of(Edge edge) const {
  const auto others = neighbours(edge.from);
  return starts_[edge.from] + (std::ranges::lower_bound(others, edge.to) - others.begin());
}

void CliqueCover::search(const std::function<bool(std::span<const std::uint32_t>)>& take) {
  std::int64_t steps_left = 2'000'000 + 40 * std::ssize(edges_);
  std::vector<std::uint32_t> clique;
  std::vector<std::uint32_t> candidates;
  std::vector<std::uint32_t> remaining;
  for (auto edge = edges_.begin(); edge != edges_.end() && steps_left > 0; ++edge) {
    poll_stop();
    if (covers(*edge)) continue;
    seed_ = edge - edges_.begin();
    clique = {edge->from};
    candidates.assign(neighbours(edge->from).begin(), neighbours(edge->from).end());
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    for (std::uint32_t next = edge->to;; next = candidates[0]) {
      clique.push_back(next);
      remaining.clear();
      std::ranges::set_intersection(candidates, neighbours(next), std::back_inserter(remaining));
      steps_left -= std::ssize(candidates) + std::ssize(neighbours(next));
      candidates.swap(remaining);
      if (candidates.empty()) break;
    }
    std::ranges::sort(clique);
    if (clique.size() < 3 || !take(clique)) continue;
    for (const std::uint32_t from : clique) {
      for (const std::uint32_t to : clique) {
        if (from != to) covered_[place_of({from, to})] = true;
      }
    }
  }
}

}  // namespace btlang
