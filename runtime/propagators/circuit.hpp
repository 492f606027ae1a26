#pragma once

#include <vector>

#include "runtime/propagators/pruning.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

// Subtour prevention (Caseau and Laburthe): keeps each chain of fixed arcs from closing while a node outside
// it must still be visited.
class CircuitPropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  explicit CircuitPropagator(const Circuit& circuit)
      : next_(circuit.next), may_skip_(circuit.may_skip), successor_(next_.size()), chain_(next_.size()) {}

  void subscribe(Triggers& triggers) const {
    for (const View next : next_) may_skip_ ? triggers.on_values(next) : triggers.on_fixed(next);
  }

  template <Store S>
  bool propagate(S& store) {
    entered_.assign(next_.size(), false);
    std::ranges::fill(chain_, kNone);
    for (Int node = 0; node < std::ssize(next_); ++node) {
      successor_[node] = store.fixed(next_[node]) ? store.min(next_[node]) : kNone;
      if (successor_[node] == kNone) continue;
      // Two arcs into one node: the AllDifferent is about to fail.
      if (entered_[successor_[node]]) return true;
      entered_[successor_[node]] = true;
    }
    for (Int start = 0; start < std::ssize(next_); ++start) {
      if (!entered_[start] && successor_[start] != kNone && !keep_open(store, start)) return false;
    }
    for (Int start = 0; start < std::ssize(next_); ++start) {
      const bool on_cycle = chain_[start] == kNone && successor_[start] != kNone;
      if (on_cycle && (successor_[start] != start || !may_skip_)) return skip_the_rest(store, start);
    }
    return true;
  }

 private:
  static constexpr Int kNone = -1;

  // Marks the nodes from `start` on, and returns the last.
  Int follow(Int start) {
    Int node = start;
    for (chain_[node] = start; successor_[node] != kNone && successor_[node] != start; chain_[node] = start) {
      node = successor_[node];
    }
    return node;
  }

  template <class Why>
  void name_arcs(Why& why, Int start, Int end) const {
    for (Int node = start; node != end; node = successor_[node]) why.value_of(next_[node]);
  }

  template <Store S>
  bool keep_open(S& store, Int start) {
    const Int end = follow(start);
    if (!store.contains(next_[end], start)) return true;
    for (Int outside = 0; outside < std::ssize(next_); ++outside) {
      if (chain_[outside] == start || (may_skip_ && store.contains(next_[outside], outside))) continue;
      return store.remove(next_[end], start, [&](auto& why) {
        name_arcs(why, start, end);
        if (may_skip_) why.lacks(next_[outside], outside);
      });
    }
    return true;
  }

  template <Store S>
  bool skip_the_rest(S& store, Int start) {
    const Int end = follow(start);
    const auto closed = shared_reason(store, [&](auto& why) {
      name_arcs(why, start, end);
      why.value_of(next_[end]);
    });
    for (Int node = 0; node < std::ssize(next_); ++node) {
      if (chain_[node] == start) continue;
      if (!may_skip_) return store.fail(closed);
      if (!store.set_min(next_[node], node, closed) || !store.set_max(next_[node], node, closed))
        return false;
    }
    return true;
  }

  std::span<const View> next_;
  bool may_skip_;
  std::vector<Int> successor_;
  std::vector<Int> chain_;
  std::vector<bool> entered_;
};

// Strong connectivity: every node of the circuit can be reached from any other. This only prunes earlier than
// the chains do.
class CircuitReachPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  explicit CircuitReachPropagator(const Circuit& circuit)
      : next_(circuit.next), reached_((next_.size() + kMaskBits - 1) / kMaskBits) {}

  void subscribe(Triggers& triggers) const {
    for (const View next : next_) triggers.on_values(next);
  }

  template <Store S>
  bool propagate(S& store) {
    // A different root each time finds, in the end, every part that has no way out.
    for (std::size_t tried = 0; tried < next_.size(); ++tried) {
      root_ = (root_ + 1) % std::ssize(next_);
      if (!store.contains(next_[root_], root_)) return skip_unreached(store);
    }
    return true;
  }

 private:
  [[nodiscard]] bool is_reached(Int node) const {
    return ((reached_[node / kMaskBits] >> (node % kMaskBits)) & 1U) != 0;
  }

  template <Store S>
  bool skip_unreached(S& store) {
    std::ranges::fill(reached_, 0);
    reached_[root_ / kMaskBits] = Mask{1} << (root_ % kMaskBits);
    inside_.assign(1, root_);
    for (std::size_t at = 0; at < inside_.size() && inside_.size() < next_.size(); ++at) {
      for (Int word = 0; word < std::ssize(reached_); ++word) {
        Mask fresh = store.mask(next_[inside_[at]], word * kMaskBits) & ~reached_[word];
        reached_[word] |= fresh;
        for (; fresh != 0; fresh &= fresh - 1) inside_.push_back(word * kMaskBits + std::countr_zero(fresh));
      }
    }
    if (inside_.size() == next_.size()) return true;
    const auto no_way_out = shared_reason(store, [&](auto& why) {
      why.lacks(next_[root_], root_);
      for (Int outside = 0; outside < std::ssize(next_); ++outside) {
        if (is_reached(outside)) continue;
        for (const Int node : inside_) why.lacks(next_[node], outside);
      }
    });
    for (Int node = 0; node < std::ssize(next_); ++node) {
      if (is_reached(node)) continue;
      if (!store.set_min(next_[node], node, no_way_out) || !store.set_max(next_[node], node, no_way_out))
        return false;
    }
    return true;
  }

  std::span<const View> next_;
  Int root_ = 0;
  std::vector<Mask> reached_;
  std::vector<Int> inside_;
};

}  // namespace btlang
