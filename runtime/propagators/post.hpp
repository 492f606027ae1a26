// Chooses the propagators of each constraint, for any store. They refer to the Problem, which must outlive
// them.
#pragma once

#include <array>
#include <span>
#include <variant>

#include "runtime/propagators/circuit.hpp"
#include "runtime/propagators/connected.hpp"
#include "runtime/propagators/cumulative.hpp"
#include "runtime/propagators/edge_finding.hpp"
#include "runtime/propagators/element.hpp"
#include "runtime/propagators/energy.hpp"
#include "runtime/propagators/exclusion.hpp"
#include "runtime/propagators/function.hpp"
#include "runtime/propagators/hall_intervals.hpp"
#include "runtime/propagators/lookup.hpp"
#include "runtime/propagators/matching.hpp"
#include "runtime/propagators/maximum.hpp"
#include "runtime/propagators/post_linear.hpp"
#include "runtime/propagators/product.hpp"
#include "runtime/propagators/single_loop.hpp"
#include "runtime/propagators/table.hpp"
#include "runtime/propagators/throttled.hpp"

namespace btlang {

template <Store S>
void post_differs(S& store, std::span<const Differs> differs) {
  if (differs.empty()) return;
  std::vector<std::vector<View>> neighbours(store.problem().variables.size());
  for (const auto [first, second, gap] : differs) {
    poll_stop();
    neighbours[first.index()].push_back({second, gap});
    neighbours[second.index()].push_back({first, -gap});
  }
  for (std::size_t index = 0; index < neighbours.size(); ++index) {
    std::vector<View>& items = neighbours[index];
    poll_stop();
    if (items.empty()) continue;
    const auto taker = static_cast<std::uint32_t>(items.size());
    items.push_back({Var::at(index)});
    items.shrink_to_fit();
    store.add(ForwardChecking(std::move(items), taker));
  }
}

template <Store S>
void post_one(S& store, const AtMostOne& group) {
  constexpr std::size_t kMostInPairs = 4;
  if (group.exactly) store.add_clause(group.lits);
  if (group.lits.size() > kMostInPairs) return store.add(AtMostOnePropagator(group.lits));
  for (std::size_t second = 1; second < group.lits.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      store.add_clause(std::array{~group.lits[first], ~group.lits[second]});
    }
  }
}

template <Store S>
void post_one(S& store, const Linear& linear) {
  post_linears(store, std::array{&linear});
}

template <Store S>
void post_one(S& store, const AllDifferent& different) {
  const std::span<const View> items = different.items;
  for (std::uint32_t taker = 0; taker < items.size(); ++taker) store.add(ForwardChecking(items, taker));
  std::vector<Lit> places;
  for (const Int value : different.needed_values) {
    poll_stop();
    places.clear();
    for (const View item : items) places.push_back(store.problem().value_lit(item, value));
    store.add_clause(places);
  }
  if (store.problem().form != Form::Learning || items.size() <= 3) return;
  Interval values{kMaxMagnitude, -kMaxMagnitude};
  for (const View item : items)
    values = {std::min(values.min, store.min(item)), std::max(values.max, store.max(item))};
  constexpr std::uint32_t kPruningCredit = 30;
  for (const bool backwards : {false, true})
    store.add(Throttled(HallIntervalPropagator(items, backwards), kPruningCredit));
  if (Wide{values.max} - values.min < kMaskBits &&
      std::ranges::all_of(items, [&](View item) { return store.keeps_values(item.var); })) {
    store.add(Throttled(MatchingPropagator(items, values.min), kPruningCredit));
  }
}

template <Store S>
void post_one(S& store, const Inverse& inverse) {
  for (Int from = 0; from < std::ssize(inverse.forward); ++from, poll_stop()) {
    for (Int to = 0; to < std::ssize(inverse.backward); ++to) {
      const Lit there = store.problem().value_lit(inverse.forward[from], to);
      const Lit back = store.problem().value_lit(inverse.backward[to], from);
      store.add_clause(std::array{~there, back});
      store.add_clause(std::array{there, ~back});
    }
  }
}

template <Store S>
void post_one(S& store, const Table& table) {
  store.add(TablePropagator(table));
}

template <Store S>
void post_one(S& store, const Lookup& lookup) {
  store.add(LookupPropagator(lookup, store.problem()));
}

template <Store S>
void post_one(S& store, const Element& element) {
  store.add(ElementPropagator(element));
}

template <Store S>
void post_one(S& store, const Maximum& maximum) {
  store.add(MaximumPropagator(maximum));
}

template <Store S>
void post_one(S& store, const Product& product) {
  store.add(ProductPropagator(product));
}

template <Store S>
void post_one(S& store, const Function& function) {
  store.add(FunctionPropagator(function, store.problem().model->terms));
}

template <Store S>
void post_one(S& store, const Circuit& circuit) {
  store.add(CircuitPropagator(circuit));
  store.add(Throttled(CircuitReachPropagator(circuit)));
}

template <Store S>
void post_one(S& store, const Cumulative& cumulative) {
  store.add(CumulativePropagator(cumulative));
  for (const bool backwards : {false, true}) store.add(Throttled(EnergyPropagator(cumulative, backwards)));
}

template <Store S>
void post_one(S& store, const Disjunctive& disjunctive) {
  for (const bool backwards : {false, true})
    store.add(Throttled(EdgeFindingPropagator(disjunctive.tasks, backwards)));
}

template <Store S>
void post_one(S& store, const Connected& connected) {
  store.add(ConnectedPropagator(connected));
}

template <Store S>
void post_one(S& store, const SingleLoop& loop) {
  store.add(SingleLoopPropagator(loop));
}

template <Store S>
void post(S& store, const Primitive& primitive) {
  std::visit([&](const auto& constraint) { post_one(store, constraint); }, primitive);
}

}  // namespace btlang
