#include "runtime/search/relaxation/route_loads.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "runtime/compile/linear_sums.hpp"
#include "runtime/model/disjoint_sets.hpp"

namespace btlang {
namespace {

using Load = LinearProgramme::Load;

constexpr std::size_t kMostStops = 150;
constexpr std::size_t kMostRowsOfAResult = 8;
constexpr std::size_t kFewestArcs = 3;
constexpr Int kLargestLoad = Int{1} << 40U;

// If the tour takes this arc, `after` is at least `before` plus the gain.
struct Step {
  Edge arc;
  Var before;
  Var after;
  Wide gain;
};

class StepFinder {
 public:
  StepFinder(const Circuit& circuit, const TrailStore& store) : circuit_(&circuit), store_(&store) {
    for (std::uint32_t stop = 0; stop < circuit.next.size(); ++stop)
      stop_of_.emplace(circuit.next[stop].var, stop);
    for (const Primitive& primitive : store.problem().primitives) {
      if (const auto* lookup = std::get_if<Lookup>(&primitive))
        lookups_.emplace(lookup->result.var.index(), lookup);
      const auto* linear = std::get_if<Linear>(&primitive);
      if (linear == nullptr || !linear->sum.lits.empty() || linear->sum.size() > 3) continue;
      for (const WeightedVar term : linear->sum.vars) short_rows_[term.var.index()].push_back(linear);
    }
  }

  std::vector<Step> find() && {
    for (const Primitive& primitive : store_->problem().primitives) {
      if (const auto* linear = std::get_if<Linear>(&primitive)) add_conditional(*linear);
      if (const auto* element = std::get_if<Element>(&primitive)) add_element(*element);
    }
    return std::move(steps_);
  }

 private:
  // "next[a] == b => load[b] >= load[a] + need". Which variable is whose shows only beside other arcs.
  void add_conditional(const Linear& linear) {
    if (linear.condition.negated() || linear.condition == kTrueLit || !is_difference(linear.sum)) return;
    const Atom& atom = store_->atom(linear.condition);
    const auto stop = stop_of_.find(atom.var);
    if (stop == stop_of_.end() || atom.kind != Atom::Kind::Equal || store_->is_false(linear.condition))
      return;
    const Edge arc{stop->second,
                   static_cast<std::uint32_t>(atom.value + circuit_->next[stop->second].offset)};
    for_each_side(linear, [&](const Linear& side) {
      steps_.push_back({arc, side.sum.vars[0].var, -side.sum.vars[1].var, -side.bound});
      steps_.push_back({arc, side.sum.vars[1].var, -side.sum.vars[0].var, -side.bound});
    });
  }

  // "load[next[a]] >= load[a] + need".
  void add_element(const Element& element) {
    const auto stop = stop_of_.find(element.index.var);
    if (stop == stop_of_.end()) return;
    const View next = circuit_->next[stop->second];
    store_->for_each_value(View{next.var}, [&](Int value) {
      const Edge arc{stop->second, static_cast<std::uint32_t>(value + next.offset)};
      const View item = element.items[value + element.index.offset];
      add_equal(arc, element.result, item);
      add_equal(arc, -element.result, -item);
      return true;
    });
  }

  void add_equal(Edge arc, View result, View item) {
    const Wide shift = Wide{result.offset} - item.offset;
    steps_.push_back({arc, result.var, item.var, shift});
    const std::vector<const Linear*>& rows = short_rows_[result.var.index()];
    for (const Linear* row : std::span(rows).first(std::min(rows.size(), kMostRowsOfAResult))) {
      if (!holds_on(arc, row->condition)) continue;
      for_each_side(*row, [&](const Linear& side) {
        if (const auto below = floor_of(result.var, side, arc))
          steps_.push_back({arc, below->first, item.var, below->second + shift});
      });
    }
  }

  [[nodiscard]] bool holds_on(Edge arc, Lit lit) const {
    const View next = circuit_->next[arc.from];
    const Atom& atom = store_->atom(lit);
    return store_->is_true(lit) || (store_->is_open(lit) && atom.var == next.var &&
                                    atom.holds_at(arc.to - next.offset) != lit.negated());
  }

  // Reads the row as "var is at least another variable plus a constant", given the arc.
  [[nodiscard]] std::optional<std::pair<Var, Wide>> floor_of(Var var, const Linear& row, Edge arc) const {
    std::vector<Var> open;
    Wide gain = -row.bound;
    for (const auto [weight, term] : row.sum.vars) {
      if (const std::optional<Int> value = term == -var ? std::nullopt : value_on(arc, term)) {
        gain += Wide{weight} * *value;
      } else if (weight == 1) {
        open.push_back(term);
      } else {
        return std::nullopt;
      }
    }
    if (std::erase(open, -var) != 1 || open.size() != 1) return std::nullopt;
    return std::pair(open[0], gain);
  }

  [[nodiscard]] std::optional<Int> value_on(Edge arc, Var var) const {
    const View next = circuit_->next[arc.from];
    const auto found = lookups_.find(var.index());
    if (found == lookups_.end() || found->second->index.var != next.var) return std::nullopt;
    const Lookup& lookup = *found->second;
    const Int value =
        saturate(Wide{lookup.values[arc.to - next.offset + lookup.index.offset]} - lookup.result.offset);
    return var.negated() ? -value : value;
  }

  const Circuit* circuit_;
  const TrailStore* store_;
  std::map<Var, std::uint32_t> stop_of_;
  std::map<std::uint32_t, const Lookup*> lookups_;  // By result.
  std::map<std::uint32_t, std::vector<const Linear*>> short_rows_;
  std::vector<Step> steps_;
};

// A variable for each stop that has one.
using Meters = std::vector<std::optional<Var>>;

// A variable is a stop's if several arcs in raise it, and several arcs out pass it on.
// Those that steps join measure the same thing.
std::vector<Meters> meters_in(std::span<const Step> steps, std::size_t stops, std::size_t variables) {
  using Meter = std::pair<Var, std::uint32_t>;
  std::map<Meter, std::array<std::size_t, 2>> arcs;
  for (const Step& step : steps) {
    ++arcs[{step.after, step.arc.to}][0];
    ++arcs[{step.before, step.arc.from}][1];
  }
  std::erase_if(arcs, [](const auto& entry) { return std::ranges::min(entry.second) < kFewestArcs; });
  DisjointSets kinds(2 * variables);
  for (const Step& step : steps) {
    if (arcs.contains({step.before, step.arc.from}) && arcs.contains({step.after, step.arc.to}))
      kinds.join(step.before.code, step.after.code);
  }
  std::map<std::size_t, std::vector<Meter>> by_kind;
  for (const auto& [meter, count] : arcs) by_kind[kinds.find(meter.first.code)].push_back(meter);
  std::vector<Meters> found;
  for (const auto& [kind, members] : by_kind) {
    if (2 * members.size() < stops) continue;
    Meters& meters = found.emplace_back(stops);
    for (const auto& [var, stop] : members) meters[stop] = var;
  }
  return found;
}

// Measures loads along the tour's direction, or against it.
class Gauge {
 public:
  Gauge(const Circuit& circuit, TrailStore& store, bool backwards)
      : circuit_(&circuit), store_(&store), stops_(circuit.next.size()), backwards_(backwards) {}

  std::optional<Load> measure(const Meters& meters, std::span<const Step> steps) {
    std::vector<std::optional<Int>> gains(stops_ * stops_);
    for (const auto& [arc, before, after, gain] : steps) {
      if (meters[arc.from] != before || meters[arc.to] != after || gain <= 0 || gain > kLargestLoad) continue;
      std::optional<Int>& known = gains[arc.from * stops_ + arc.to];
      known = std::max(known.value_or(0), static_cast<Int>(gain));
    }
    Load load{std::vector<Int>(stops_), std::vector<bool>(gains.size()), 0};
    for (std::size_t arc = 0; arc < gains.size(); ++arc) {
      if (!gains[arc]) continue;
      Int& need = load.needs[arc % stops_];
      need = need == 0 ? *gains[arc] : std::min(need, *gains[arc]);
      load.adds_up[backwards_ ? arc % stops_ * stops_ + arc / stops_ : arc] = true;
    }
    Wide emptiest = kMaxMagnitude;
    Wide fullest = -kMaxMagnitude;
    for (std::size_t stop = 0; stop < stops_; ++stop) {
      if (load.needs[stop] == 0) continue;
      emptiest = std::min(emptiest, least_on_arrival(stop, meters, gains) - load.needs[stop]);
      fullest = std::max<Wide>(fullest, store_->range(*meters[stop]).max);
    }
    load.capacity = std::max(saturate(fullest - emptiest), std::ranges::max(load.needs));
    const Int total = std::reduce(load.needs.begin(), load.needs.end());
    return total > load.capacity ? std::optional(std::move(load)) : std::nullopt;
  }

 private:
  Wide least_on_arrival(std::size_t stop, const Meters& meters, std::span<const std::optional<Int>> gains) {
    Wide least = kMaxMagnitude;
    for (std::size_t from = 0; from < stops_; ++from) {
      const Lit taken = store_->problem().value_lit(circuit_->next[backwards_ ? stop : from],
                                                    static_cast<Int>(backwards_ ? from : stop));
      if (from == stop || store_->is_false(taken)) continue;
      const std::optional<Int> gain = gains[from * stops_ + stop];
      least = std::min(
          least, gain ? Wide{store_->range(*meters[from]).min} + *gain : least_under(taken, *meters[stop]));
    }
    return std::max<Wide>(least, store_->range(*meters[stop]).min);
  }

  // An arc from a depot starts the load afresh, in any of many ways that a spec can say so.
  Int least_under(Lit taken, Var meter) {
    store_->decide(Fact(taken));
    const Int least = store_->propagate() ? store_->range(meter).min : kMaxMagnitude;
    store_->backtrack(0);
    return least;
  }

  const Circuit* circuit_;
  TrailStore* store_;
  std::size_t stops_;
  bool backwards_;
};

}  // namespace

std::vector<Load> loads_along(const Circuit& circuit, TrailStore& store) {
  if (circuit.may_skip || circuit.next.size() > kMostStops) return {};
  std::vector<Step> steps = StepFinder(circuit, store).find();
  store.spend(400 * steps.size());
  std::vector<Load> loads;
  // A need may be added on leaving its stop, which is to arrive there backwards.
  for (const bool backwards : {false, true}) {
    for (const Meters& meters : meters_in(steps, circuit.next.size(), store.problem().variables.size())) {
      if (auto load = Gauge(circuit, store, backwards).measure(meters, steps))
        loads.push_back(std::move(*load));
    }
    for (Step& step : steps) step = {{step.arc.to, step.arc.from}, -step.after, -step.before, step.gain};
  }
  return loads;
}

}  // namespace btlang
