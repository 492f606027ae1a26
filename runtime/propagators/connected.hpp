#pragma once

#include <algorithm>
#include <vector>

#include "runtime/propagators/graph.hpp"
#include "runtime/propagators/pruning.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

// One depth-first search from a node that is on switches off what it cannot reach, and switches on each
// articulation point (Hopcroft and Tarjan) that is the only way to another node that is on.
class ConnectedPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  explicit ConnectedPropagator(const Connected& connected)
      : on_(connected.on), arcs_(arcs_by_node(connected.edges, on_.size())), visits_(on_.size()) {}

  void subscribe(Triggers& triggers) const {
    for (const Lit lit : on_) triggers.on_decided(lit);
  }

  template <Store S>
  bool propagate(S& store) {
    const auto root = std::ranges::find_if(on_, [&](Lit lit) { return store.is_true(lit); });
    if (root == on_.end()) return true;
    std::ranges::fill(visits_, Visit{});
    order_.clear();
    cuts_.clear();
    walk(store, static_cast<std::uint32_t>(root - on_.begin()));
    for (const Cut& cut : cuts_) {
      const auto only_way = [&](auto& why) {
        why.holds(*root);
        why.holds(on_[cut.witness]);
        name_fence(why, cut.first, cut.end);
      };
      if (!store.set(on_[cut.node], only_way)) return false;
    }
    for (std::uint32_t node = 0; node < on_.size(); ++node) {
      if (visits_[node].rank != kNone || store.is_false(on_[node])) continue;
      if (!switch_off_piece(store, node, *root)) return false;
    }
    return true;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Visit {
    std::uint32_t rank = kNone;
    std::uint32_t lowest = kNone;   // The least rank next to its subtree.
    std::uint32_t witness = kNone;  // A node that is on in its subtree.
    std::uint32_t next_arc = 0;
  };

  // `node` alone joins the nodes ranked from `first` to before `end` to the root.
  struct Cut {
    std::uint32_t node;
    std::uint32_t witness;
    std::uint32_t first;
    std::uint32_t end;
  };

  [[nodiscard]] std::uint32_t visited() const { return static_cast<std::uint32_t>(order_.size()); }

  template <Store S>
  void walk(const S& store, std::uint32_t root) {
    const auto enter = [&](std::uint32_t node) {
      visits_[node] = {visited(), visited(), store.is_true(on_[node]) ? node : kNone, 0};
      order_.push_back(node);
      path_.push_back(node);
    };
    for (enter(root); !path_.empty();) {
      Visit& visit = visits_[path_.back()];
      if (const std::vector<Arc>& arcs = arcs_[path_.back()]; visit.next_arc < arcs.size()) {
        const std::uint32_t next = arcs[visit.next_arc++].to;
        visit.lowest = std::min(visit.lowest, visits_[next].rank);
        if (visits_[next].rank == kNone && !store.is_false(on_[next])) enter(next);
        continue;
      }
      path_.pop_back();
      if (path_.empty()) break;
      Visit& parent = visits_[path_.back()];
      parent.lowest = std::min(parent.lowest, visit.lowest);
      parent.witness = std::min(parent.witness, visit.witness);
      if (visit.witness != kNone && visit.lowest >= parent.rank && !store.is_true(on_[path_.back()])) {
        cuts_.push_back({path_.back(), visit.witness, visit.rank, visited()});
      }
    }
  }

  // Names the nodes next to those of these ranks that the walk found switched off.
  template <class Why>
  void name_fence(Why& why, std::uint32_t first, std::uint32_t end) const {
    for (std::uint32_t rank = first; rank < end; ++rank) {
      for (const Arc arc : arcs_[order_[rank]]) {
        if (visits_[arc.to].rank == kNone) why.holds(~on_[arc.to]);
      }
    }
  }

  template <Store S>
  bool switch_off_piece(S& store, std::uint32_t node, Lit root) {
    const std::uint32_t first = visited();
    walk(store, node);
    const auto fenced_in = shared_reason(store, [&](auto& why) {
      why.holds(root);
      name_fence(why, first, visited());
    });
    return std::all_of(order_.begin() + first, order_.end(),
                       [&](std::uint32_t each) { return store.set(~on_[each], fenced_in); });
  }

  std::span<const Lit> on_;
  std::vector<std::vector<Arc>> arcs_;
  std::vector<Visit> visits_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> path_;
  std::vector<Cut> cuts_;
};

}  // namespace btlang
