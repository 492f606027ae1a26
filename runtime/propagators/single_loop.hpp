#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/propagators/graph.hpp"
#include "runtime/propagators/pruning.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

// No stretch of used edges may close while an edge outside it is used, and every used edge can reach
// every other.
class SingleLoopPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  explicit SingleLoopPropagator(const SingleLoop& loop)
      : used_(loop.used), edges_(loop.edges), arcs_(arcs_by_node(edges_)) {}

  void subscribe(Triggers& triggers) const {
    for (const Lit lit : used_) triggers.on_decided(lit);
  }

  template <Store S>
  bool propagate(S& store) {
    piece_.assign(arcs_.size(), kNone);
    taken_.clear();
    for (const Lit lit : used_) taken_.push_back(store.is_true(lit));
    stretches_.clear();
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
      if (!taken_[edge] || piece_[edges_[edge].from] != kNone) continue;
      const std::size_t arcs = flood(edge, [&](std::uint32_t each) { return taken_[each]; });
      stretches_.push_back({edge, arcs >= 2 * nodes_.size()});
    }
    if (stretches_.empty()) return true;
    const auto closed = std::ranges::find(stretches_, true, &Stretch::closed);
    if (closed != stretches_.end()) return drop_the_rest(store, closed->edge);
    return (stretches_.size() == 1 || keep_open(store)) && drop_unreached(store);
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Stretch {
    std::uint32_t edge;  // Its first, which also names its nodes in piece_.
    bool closed;
  };

  // Marks the nodes that passable edges join to this edge, and returns how many passable arcs they have.
  template <class Passable>
  std::size_t flood(std::uint32_t edge, const Passable& passable) {
    std::size_t arcs = 0;
    nodes_.assign(1, edges_[edge].from);
    piece_[nodes_[0]] = edge;
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
      for (const Arc arc : arcs_[nodes_[at]]) {
        if (!passable(arc.edge)) continue;
        ++arcs;
        if (std::exchange(piece_[arc.to], edge) == kNone) nodes_.push_back(arc.to);
      }
    }
    return arcs;
  }

  [[nodiscard]] bool in_stretch(std::uint32_t edge, std::uint32_t stretch) const {
    return taken_[edge] && piece_[edges_[edge].from] == stretch;
  }

  template <class Why>
  void name_stretch(Why& why, std::uint32_t stretch) const {
    for (std::uint32_t edge = stretch; edge < edges_.size(); ++edge) {
      if (in_stretch(edge, stretch)) why.holds(used_[edge]);
    }
  }

  template <Store S>
  bool drop_the_rest(S& store, std::uint32_t loop) const {
    const auto closed = shared_reason(store, [&](auto& why) { name_stretch(why, loop); });
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
      if (!in_stretch(edge, loop) && !store.set(~used_[edge], closed)) return false;
    }
    return true;
  }

  template <Store S>
  bool keep_open(S& store) const {
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
      const std::uint32_t stretch = piece_[edges_[edge].from];
      if (taken_[edge] || stretch == kNone || stretch != piece_[edges_[edge].to]) continue;
      const auto would_close = [&](auto& why) {
        name_stretch(why, stretch);
        why.holds(used_[stretches_[stretches_[0].edge == stretch ? 1 : 0].edge]);
      };
      if (!store.set(~used_[edge], would_close)) return false;
    }
    return true;
  }

  template <Store S>
  bool drop_unreached(S& store) {
    const std::uint32_t root = stretches_[0].edge;
    piece_.assign(arcs_.size(), kNone);
    flood(root, [&](std::uint32_t edge) { return !store.is_false(used_[edge]); });
    std::uint32_t first = 0;
    while (first < edges_.size() && (piece_[edges_[first].from] != kNone || store.is_false(used_[first])))
      ++first;
    if (first == edges_.size()) return true;
    const auto fenced_in = shared_reason(store, [&](auto& why) {
      why.holds(used_[root]);
      for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
        if (piece_[edges_[edge].from] != piece_[edges_[edge].to]) why.holds(~used_[edge]);
      }
    });
    for (std::uint32_t edge = first; edge < edges_.size(); ++edge) {
      if (piece_[edges_[edge].from] == kNone && !store.set(~used_[edge], fenced_in)) return false;
    }
    return true;
  }

  std::span<const Lit> used_;
  std::span<const Edge> edges_;
  std::vector<std::vector<Arc>> arcs_;
  std::vector<bool> taken_;
  std::vector<std::uint32_t> piece_;
  std::vector<std::uint32_t> nodes_;
  std::vector<Stretch> stretches_;
};

}  // namespace btlang
