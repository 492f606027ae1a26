// Dead ends are blocked as in Johnson's "Finding all the elementary circuits of a directed graph" (1975):
// a state that led to no target stays blocked until a state that it leads to becomes free.
#include "runtime/paths/graph/graph_walk.hpp"

#include <numeric>

#include "runtime/paths/graph/shard_cursor.hpp"

namespace btlang::paths {
namespace {

class GraphWalk {
 public:
  GraphWalk(PathRun& run, const StateGraph& graph)
      : run_(&run),
        graph_(&graph),
        first_source_(run.memory(), graph.size() + std::size_t{1}),
        sources_(run.memory(), graph.edges.size()),
        on_path_(run.memory(), graph.size()),
        blocked_(run.memory(), graph.size()),
        frames_(run.memory()),
        moves_(run.memory()),
        freed_(run.memory()) {
    for (const StateGraph::Edge edge : graph.edges) {
      throw_if_raised(run.driver().request().stop);
      ++first_source_[edge.to];
    }
    std::partial_sum(first_source_.begin(), first_source_.end(), first_source_.begin());
    for (StateId from = 0; from < graph.size(); ++from) {
      throw_if_raised(run.driver().request().stop);
      for (const EdgeId edge : graph.edges_from(from)) sources_[--first_source_[graph.edges[edge].to]] = from;
    }
  }

  void walk(ShardCursor start, const PathVisitor& visit, const PathFilter& filter) {
    if (graph_->is_target[0]) {
      if (start.owns_path()) visit({}, 0);
      return;
    }
    enter(0, 0, start);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.next == graph_->first_edge[frame.state + 1]) {
        leave();
        continue;
      }
      const EdgeId edge = frame.next++;
      const auto [to, move] = graph_->edges[edge];
      if (on_path_[to] || blocked_[to]) continue;
      const ShardCursor cursor = frame.cursor.after(edge, frame.choices);
      const Int length = saturate(Wide{frame.length} + graph_->length(edge));
      const bool is_skipped = cursor.owns_nothing_below() || (filter && !filter(to, length, on_path_));
      moves_.back() = move;
      if (!is_skipped && !graph_->is_target[to]) {
        enter(to, length, cursor);
        continue;
      }
      frame.may_lead_to_target = true;
      if (!is_skipped && cursor.owns_path() && !visit(moves_, length)) return;
    }
  }

 private:
  struct Frame {
    StateId state;
    EdgeId next;
    Int length;
    ShardCursor cursor;
    std::uint32_t choices;
    bool may_lead_to_target;
  };

  void enter(StateId state, Int length, ShardCursor cursor) {
    run_->count_nodes(1);
    on_path_[state] = true;
    std::uint32_t choices = 0;
    if (!cursor.is_past_split()) {
      for (const EdgeId edge : graph_->edges_from(state)) choices += on_path_[graph_->edges[edge].to] ? 0 : 1;
    }
    frames_.push_back({state, graph_->first_edge[state], length, cursor, choices, false});
    moves_.push_back(0);
  }

  void leave() {
    const Frame frame = frames_.pop_back();
    moves_.pop_back();
    on_path_[frame.state] = false;
    blocked_[frame.state] = !frame.may_lead_to_target;
    if (!frame.may_lead_to_target || frames_.empty()) return;
    frames_.back().may_lead_to_target = true;
    for (freed_.push_back(frame.state); !freed_.empty();) {
      const StateId state = freed_.pop_back();
      for (EdgeId at = first_source_[state]; at < first_source_[state + 1]; ++at) {
        if (std::exchange(blocked_[sources_[at]], false)) freed_.push_back(sources_[at]);
      }
    }
  }

  PathRun* run_;
  const StateGraph* graph_;
  BigArray<EdgeId> first_source_;
  BigArray<StateId> sources_;  // For each state, those that lead to it.
  BigArray<bool> on_path_;
  BigArray<bool> blocked_;
  BigArray<Frame> frames_;
  BigArray<std::uint32_t> moves_;
  BigArray<StateId> freed_;
};

}  // namespace

void walk_graph(PathRun& run, const StateGraph& graph, Shard shard, const PathVisitor& visit,
                const PathFilter& filter) {
  GraphWalk(run, graph).walk(ShardCursor(shard), visit, filter);
}

}  // namespace btlang::paths
