#include "runtime/paths/graph/components.hpp"

namespace btlang::paths {
namespace {

constexpr std::uint32_t kOpen = kNoState;

}  // namespace

// Tarjan's algorithm, on a stack of its own.
Components::Components(PathRun& run, const StateGraph& graph)
    : component_(run.memory(), graph.size()),
      number_(run.memory(), graph.size()),
      first_member_(run.memory(), 1),
      members_(run.memory()) {
  struct Frame {
    StateId state;
    EdgeId next;
    std::uint32_t lowest;
  };
  std::ranges::fill(component_, kOpen);
  BigArray<Frame> frames(run.memory());
  BigArray<StateId> open(run.memory());
  const auto enter = [&](StateId state) {
    run.count_nodes(1);
    open.push_back(state);
    number_[state] = static_cast<std::uint32_t>(open.size());
    frames.push_back({state, graph.first_edge[state], number_[state]});
  };
  for (enter(0); !frames.empty();) {
    Frame& frame = frames.back();
    if (frame.next < graph.first_edge[frame.state + 1]) {
      const StateId to = graph.edges[frame.next++].to;
      if (component_[to] != kOpen) continue;
      if (number_[to] == 0) {
        enter(to);
      } else {
        frame.lowest = std::min(frame.lowest, number_[to]);
      }
    } else if (const Frame done = frames.pop_back(); done.lowest < number_[done.state]) {
      frames.back().lowest = std::min(frames.back().lowest, done.lowest);
    } else {
      close(graph, std::span(open).subspan(done.lowest - 1));
      open.resize(done.lowest - 1);
    }
  }
}

void Components::close(const StateGraph& graph, std::span<const StateId> members) {
  const bool leads_to_target = std::ranges::any_of(members, [&](StateId state) {
    return graph.is_target[state] || std::ranges::any_of(graph.edges_from(state), [&](EdgeId edge) {
             return component_[graph.edges[edge].to] < kNone;
           });
  });
  for (std::uint32_t position = 0; position < members.size(); ++position) {
    component_[members[position]] = leads_to_target ? size() : kNone;
    number_[members[position]] = position;
  }
  if (!leads_to_target) return;
  members_.append(members);
  first_member_.push_back(static_cast<std::uint32_t>(members_.size()));
  largest_ = std::max(largest_, members.size());
}

}  // namespace btlang::paths
