// Conditional difference constraints, "if the condition holds, to >= from + gap": the bulk of every schedule.
// Bounds move as in the Bellman-Ford algorithm, and a positive cycle is a conflict.
#pragma once

#include <memory>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Its bounds and gap are small enough to add without overflow.
struct Difference {
  Int gap;
  Var from;
  Var to;
  Lit condition;
};

// All the differences of one store, each in both directions.
class DifferenceGraph {
 public:
  DifferenceGraph(std::vector<Difference> edges, std::size_t signed_variables)
      : edges_(std::move(edges)), last_into_(signed_variables, kNone) {}

  [[nodiscard]] const std::vector<Difference>& edges() const { return edges_; }

  template <Store S>
  bool push(S& store, std::uint32_t index, Int from_min) {
    const Difference& edge = edges_[index];
    const Int bound = from_min + edge.gap;
    if (store.is_false(edge.condition) || bound <= store.lower(edge.to)) return true;
    if (!store.is_true(edge.condition)) {
      return bound <= -store.lower(-edge.to) || store.set(~edge.condition, LazyReason{2 * index + 1});
    }
    last_into_[edge.to.code] = index;
    if (closes_short_cycle(edge) && !reject_cycle(store, edge.to, 0)) return false;
    if (++pushes_ > kPushesPerVariable * last_into_.size()) {
      pushes_ = 0;
      if (!reject_cycle(store, edge.to, last_into_.size())) return false;
    }
    return store.raise(edge.to, bound, LazyReason{2 * index});
  }

  template <class Why>
  void explain(Why& why, std::uint32_t hint, Int needed) const {
    const Difference& edge = edges_[hint / 2];
    if (hint % 2 == 0) {
      why.holds(edge.condition);
    } else {
      needed = why.max(View{edge.to}) + 1;
      why.at_most(View{edge.to}, needed - 1);
    }
    why.at_least(View{edge.from}, needed - edge.gap);
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  static constexpr std::size_t kPushesPerVariable = 16;
  static constexpr int kStepsToShortCycle = 3;

  // The conditions round a cycle make a better reason than any bounds.
  [[nodiscard]] bool closes_short_cycle(const Difference& edge) const {
    Var var = edge.from;
    for (int step = 0; step < kStepsToShortCycle && last_into_[var.code] != kNone; ++step) {
      var = edges_[last_into_[var.code]].from;
      if (var == edge.to) return true;
    }
    return false;
  }

  // Bounds creep for ever around a cycle whose gaps add up to more than 0. Going back `lead_in` edges must
  // reach one, or the end. The edges followed may be out of date, but a cycle is only believed if they all
  // hold now.
  template <Store S>
  bool reject_cycle(S& store, Var var, std::size_t lead_in) {
    const auto edge_into = [&](Var to) -> const Difference* {
      const std::uint32_t index = last_into_[to.code];
      return index != kNone && store.is_true(edges_[index].condition) ? &edges_[index] : nullptr;
    };
    for (std::size_t steps = 0; steps < lead_in; ++steps) {
      if (edge_into(var) == nullptr) return true;
      var = edge_into(var)->from;
    }
    Wide total = 0;
    conditions_.clear();
    for (Var on = var; conditions_.empty() || on != var; on = edge_into(on)->from) {
      if (edge_into(on) == nullptr) return true;
      total += edge_into(on)->gap;
      conditions_.push_back(edge_into(on)->condition);
    }
    return total <= 0 || store.fail([&](auto& why) {
      for (const Lit condition : conditions_) why.holds(condition);
    });
  }

  std::vector<Difference> edges_;
  std::vector<std::uint32_t> last_into_;
  std::size_t pushes_ = 0;
  std::vector<Lit> conditions_;
};

// The edges that leave one variable, which stand together in the graph.
class DifferencesFrom {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  DifferencesFrom(std::shared_ptr<DifferenceGraph> graph, std::uint32_t first, std::uint32_t end)
      : graph_(std::move(graph)), first_(first), end_(end), from_(graph_->edges()[first].from) {}

  void subscribe(Triggers& triggers) const { triggers.min_rises.push_back(from_); }
  [[nodiscard]] std::size_t size() const { return end_ - first_; }

  template <Store S>
  bool propagate(S& store) const {
    DifferenceGraph& graph = *graph_;
    const Int min = store.lower(from_);
    for (std::uint32_t index = first_; index < end_; ++index) {
      if (!graph.push(store, index, min)) return false;
    }
    return true;
  }

  template <class Why>
  void explain(Why& why, std::uint32_t hint, Int needed) const {
    graph_->explain(why, hint, needed);
  }

 private:
  std::shared_ptr<DifferenceGraph> graph_;
  std::uint32_t first_;
  std::uint32_t end_;
  Var from_;
};

// The edges that one condition switches on.
class DifferencesUnder {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  DifferencesUnder(std::shared_ptr<DifferenceGraph> graph, std::vector<std::uint32_t> indices)
      : graph_(std::move(graph)), indices_(std::move(indices)) {}

  void subscribe(Triggers& triggers) const { triggers.on_true(graph_->edges()[indices_[0]].condition); }

  template <Store S>
  bool propagate(S& store) const {
    return std::ranges::all_of(indices_, [&](std::uint32_t index) {
      return graph_->push(store, index, store.lower(graph_->edges()[index].from));
    });
  }

  template <class Why>
  void explain(Why& why, std::uint32_t hint, Int needed) const {
    graph_->explain(why, hint, needed);
  }

 private:
  std::shared_ptr<DifferenceGraph> graph_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace btlang
