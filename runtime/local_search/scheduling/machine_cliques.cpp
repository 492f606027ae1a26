#include "runtime/local_search/scheduling/machine_cliques.hpp"

#include <map>
#include <numeric>

#include "runtime/model/disjoint_sets.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kMostBookings = 4;
// Pairs that a precedence orders already are often left out, so a machine need not be a whole clique.
constexpr double kLeastDensity = 0.75;

// A vertex is a task in one of its modes.
class ClashGraph {
 public:
  ClashGraph(std::span<const Clash> clashes, SchedulingProblem& problem) : problem_(&problem) {
    std::vector<std::uint32_t> first_vertex;
    for (ScheduledTask& task : problem.tasks) {
      first_vertex.push_back(modes_.size());
      for (Mode& mode : task.modes) modes_.push_back(&mode);
    }
    edges_.resize(modes_.size());
    for (const auto& [tasks, modes, lags] : clashes) {
      const std::array ends{first_vertex[tasks[0]] + modes[0], first_vertex[tasks[1]] + modes[1]};
      for (const std::size_t side : {0, 1}) edges_[ends[side]].push_back({ends[1 - side], lags[side]});
    }
    for (std::vector<Edge>& edges : edges_) {
      std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.other, -edge.lag); });
      edges.erase(std::ranges::unique(edges, {}, &Edge::other).begin(), edges.end());
    }
  }

  void take_dense_components() {
    DisjointSets sets(edges_.size());
    for (std::uint32_t vertex = 0; vertex < edges_.size(); ++vertex) {
      for (const Edge& edge : edges_[vertex]) sets.join(vertex, edge.other);
    }
    std::map<std::size_t, std::vector<std::uint32_t>> components;
    for (std::uint32_t vertex = 0; vertex < edges_.size(); ++vertex)
      components[sets.find(vertex)].push_back(vertex);
    for (const auto& [root, members] : components) {
      std::size_t degrees = 0;
      for (const std::uint32_t member : members) degrees += edges_[member].size();
      if (degrees > 0 && static_cast<double>(degrees) >=
                             kLeastDensity * static_cast<double>(members.size() * (members.size() - 1)))
        add_machine(members);
    }
  }

  bool take_greedy_cliques() {
    for (std::uint32_t vertex = 0; vertex < edges_.size(); ++vertex) {
      for (const Edge& seed : edges_[vertex]) {
        if (seed.is_covered) continue;
        poll_stop();
        std::vector<std::uint32_t> members{vertex, seed.other};
        for (const Edge& edge : edges_[vertex]) {
          if (std::ranges::all_of(members,
                                  [&](std::uint32_t member) { return find(member, edge.other) != nullptr; }))
            members.push_back(edge.other);
        }
        add_machine(members);
        if (modes_[vertex]->bookings.size() > kMostBookings) return false;
      }
    }
    return true;
  }

 private:
  struct Edge {
    std::uint32_t other;
    Int lag;
    bool is_covered = false;
  };

  Edge* find(std::uint32_t from, std::uint32_t to) {
    const auto found = std::ranges::lower_bound(edges_[from], to, {}, &Edge::other);
    return found != edges_[from].end() && found->other == to ? &*found : nullptr;
  }

  void add_machine(std::span<const std::uint32_t> members) {
    Machine machine{members.size()};
    bool has_setups = false;
    for (std::uint32_t row = 0; row < members.size(); ++row) {
      Int length = kMaxMagnitude;
      for (const std::uint32_t other : members) {
        Edge* const edge = find(members[row], other);
        machine.lags.push_back(edge != nullptr ? edge->lag : -1);
        if (edge == nullptr) continue;
        edge->is_covered = true;
        length = std::min(length, edge->lag);
      }
      for (Int& lag : std::span(machine.lags).last(members.size())) {
        lag = std::max(lag, length);
        has_setups = has_setups || lag != length;
        machine.longest_lag = std::max(machine.longest_lag, lag);
      }
      modes_[members[row]]->bookings.push_back(
          {static_cast<std::uint32_t>(problem_->machines.size()), row, length});
    }
    if (!has_setups) machine.lags = {};
    problem_->machines.push_back(std::move(machine));
  }

  SchedulingProblem* problem_;
  std::vector<Mode*> modes_;
  std::vector<std::vector<Edge>> edges_;
};

// A machine says nothing new where a later one books all the same tasks for at least as long, as when a
// `no_overlap` stands beside the disjunctions that add setup times.
void drop_covered_machines(SchedulingProblem& problem) {
  std::vector<std::size_t> users(problem.machines.size());
  std::vector<std::map<std::uint32_t, std::size_t>> covered_by(users.size());
  for (const ScheduledTask& task : problem.tasks) {
    for (const Mode& mode : task.modes) {
      for (const Booking& own : mode.bookings) {
        ++users[own.machine];
        for (const Booking& other : mode.bookings)
          covered_by[own.machine][other.machine] +=
              other.machine > own.machine && other.length >= own.length ? 1 : 0;
      }
    }
  }
  const auto is_covered = [&](const Booking& booking) {
    return problem.machines[booking.machine].lags.empty() &&
           std::ranges::any_of(covered_by[booking.machine],
                               [&](const auto& cover) { return cover.second == users[booking.machine]; });
  };
  for (ScheduledTask& task : problem.tasks) {
    for (Mode& mode : task.modes) std::erase_if(mode.bookings, is_covered);
  }
}

}  // namespace

bool add_machines(std::span<const Clash> clashes, SchedulingProblem& problem) {
  if (std::ranges::any_of(clashes, [](const Clash& clash) { return std::ranges::min(clash.lags) < 0; }))
    return false;
  ClashGraph graph(clashes, problem);
  graph.take_dense_components();
  if (!graph.take_greedy_cliques()) return false;
  drop_covered_machines(problem);
  return true;
}

}  // namespace btlang::local
