#include "runtime/paths/graph/state_graph.hpp"

namespace btlang::paths {
namespace {

constexpr auto kEveryEdge = [](StateId, StateId, Int) { return true; };

class GraphBuilder {
 public:
  GraphBuilder(PathRun& run, StateTable& table) : run_(&run), table_(&table), graph_(run.memory()) {
    graph_.first_edge.push_back(0);
    graph_.step_length = run.maximizes() ? 1 : 0;
  }

  [[nodiscard]] StateId done() const { return graph_.size(); }
  StateGraph& graph() { return graph_; }

  // Expands the next batch of the table's states.
  const Successors& expand_next() {
    const StateId first = done();
    const StateId count = std::min<StateId>(Expander::kBatch, table_->size() - first);
    graph_.is_target.resize(first + count);
    run_->expander().for_each_target(table_->state(first), count,
                                     [&](std::size_t at) { graph_.is_target[first + at] = true; });
    const Successors& all = run_->expand(table_->state(first), count, first);
    kept_.clear();
    for (std::uint32_t at = 0; at < all.size(); ++at) {
      if (!graph_.is_target[all.source(at)]) kept_.push_back(at);
    }
    states_.resize(kept_.size() * all.words);
    for (std::size_t at = 0; at < kept_.size(); ++at) {
      std::copy_n(all.state(kept_[at]), all.words, &states_[at * all.words]);
    }
    return all;
  }

  std::span<const StateId> intern() { return table_->intern(states_.data(), kept_.size()); }
  std::span<const StateId> find() { return table_->find(states_.data(), kept_.size()); }

  // Adds the batch's edges that `wanted(from, to, cost)` accepts, sorted by source.
  template <class Wanted>
  void add_edges(const Successors& successors, std::span<const StateId> ids, Wanted wanted) {
    const auto first = static_cast<StateId>(graph_.first_edge.size() - 1);
    if (graph_.edges.size() + ids.size() >= kNoState) throw std::bad_alloc();
    const auto for_each_wanted = [&](auto visit) {
      for (std::size_t at = 0; at < ids.size(); ++at) {
        const StateId from = successors.source(kept_[at]);
        if (ids[at] != kNoState && ids[at] != from && wanted(from, ids[at], successors.cost(kept_[at]))) {
          visit(from - first, kept_[at], ids[at]);
        }
      }
    };
    std::array<EdgeId, Expander::kBatch> next_edge{};
    for_each_wanted([&](StateId source, std::uint32_t, StateId) { ++next_edge[source]; });
    for (StateId source = 0; source < done() - first; ++source) {
      const EdgeId begin = graph_.first_edge.back();
      graph_.first_edge.push_back(begin + std::exchange(next_edge[source], begin));
    }
    const bool keeps_costs = run_->maximizes() && successors.has_costs;
    graph_.edges.resize(graph_.first_edge.back());
    if (keeps_costs) graph_.costs.resize(graph_.edges.size());
    for_each_wanted([&](StateId source, std::uint32_t at, StateId to) {
      if (keeps_costs) graph_.costs[next_edge[source]] = successors.cost(at);
      graph_.edges[next_edge[source]++] = {to, successors.move(at)};
    });
  }

 private:
  PathRun* run_;
  StateTable* table_;
  StateGraph graph_;
  std::vector<std::uint32_t> kept_;  // The batch's successors of states that are not targets.
  std::vector<Word> states_;
};

template <class Wanted>
StateGraph connect(PathRun& run, StateTable& table, Wanted wanted) {
  GraphBuilder builder(run, table);
  while (builder.done() < table.size()) {
    const Successors& successors = builder.expand_next();
    builder.add_edges(successors, builder.find(), wanted);
  }
  return std::move(builder.graph());
}

}  // namespace

std::optional<StateGraph> explore_graph(PathRun& run, std::size_t most_states) {
  StateTable table = run.new_table();
  GraphBuilder builder(run, table);
  while (builder.done() < table.size()) {
    if (table.size() > most_states) return std::nullopt;
    const Successors& successors = builder.expand_next();
    builder.add_edges(successors, builder.intern(), kEveryEdge);
    run.saw_states(table.size());
  }
  return std::move(builder.graph());
}

StateGraph connect_states(PathRun& run, StateTable& table) { return connect(run, table, kEveryEdge); }

StateGraph connect_cheapest(PathRun& run, StateTable& table, std::span<const Int> costs, Int limit) {
  return connect(run, table, [&](StateId from, StateId to, Int cost) {
    return costs[to] <= limit && Wide{costs[from]} + cost == costs[to];
  });
}

}  // namespace btlang::paths
