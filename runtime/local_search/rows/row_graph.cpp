#include "runtime/local_search/rows/row_graph.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "runtime/local_search/rows/sum_function.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kLongestShortSum = 7;
constexpr std::size_t kMostStatesInALayer = 5000;
constexpr std::size_t kTrackersOfAPlainTransition = 64;
constexpr Int kLargestExactFloat = Int{1} << 24U;

// Follows one constraint, or one addend of a resource, along the row.
struct Tracker {
  SumFunction function;
  const ConstantTable* transitions = nullptr;  // For `regular`, whose symbols are the amounts.
  Int start = 0;
  std::uint32_t resource = kNone;
  std::size_t slot = kNone;  // Its place in a state.
};

// The total of each tracker that has begun and not ended.
using State = std::u16string;

class GraphBuilder {
 public:
  GraphBuilder(Tabulator& tabulator, std::vector<VariableId> variables)
      : tabulator_(&tabulator), terms_(&tabulator.model().terms), readers_(variables.size()) {
    graph_.variables = std::move(variables);
    for (const VariableId variable : graph_.variables) {
      if (tabulator.width(variable) > Tabulator::kWidestTable) throw Unsuited{};
      graph_.first_cells.push_back(graph_.first_cells.back() + tabulator.width(variable));
    }
  }

  void add(Term constraint) {
    const Op op = terms_->op(constraint);
    if (op == Op::Regular) return add_regular(constraint);
    if (op == Op::AtMost || op == Op::IsZero || op == Op::Member) {
      const bool is_member = op == Op::Member;
      const LinearForm form = is_member ? linear_form(*terms_, terms_->operands(constraint)[0])
                                        : compared_form(*terms_, constraint);
      const Domain allowed = is_member ? terms_->member_set(constraint) : Domain(0, 0);
      const auto is_unary = [&](Addend addend) { return tabulator_->sole_variable(addend.term).has_value(); };
      if ((form.addends.size() > kLongestShortSum || !std::ranges::all_of(form.addends, is_unary)) &&
          !allowed.has_holes()) {
        add_resource(form, 1, allowed.max());
        if (op != Op::AtMost) add_resource(form, -1, allowed.min());
        return;
      }
    }
    track({function_of_few(*tabulator_, constraint)});
  }

  RowGraph build(std::int64_t& budget) {
    const std::size_t slots = assign_slots();
    std::vector<State> states{State(slots, 0)};
    std::vector<std::vector<std::vector<RowGraph::Arc>>> layers;
    for (std::size_t layer = 0; layer < readers_.size(); ++layer) {
      poll_stop();
      const std::size_t effort = 1 + ((readers_[layer].size() + slots) / kTrackersOfAPlainTransition);
      budget -=
          static_cast<std::int64_t>(effort * states.size() * tabulator_->width(graph_.variables[layer]));
      if (budget < 0 || states.size() > kMostStatesInALayer) throw Unsuited{};
      layers.push_back(expand(layer, states));
    }
    std::vector<std::uint32_t> nodes(states.size(), 0);
    for (; !layers.empty(); layers.pop_back()) nodes = merge(layers.back(), nodes);
    if (nodes[0] == kNone) throw Unsuited{};
    return std::move(graph_);
  }

 private:
  struct Reader {
    std::size_t tracker;
    std::size_t share;
  };

  void track(Tracker tracker) {
    for (std::size_t at = 0; const Share& share : tracker.function.shares) {
      const auto layer =
          std::ranges::lower_bound(graph_.variables, share.variable) - graph_.variables.begin();
      readers_[layer].push_back({trackers_.size(), at++});
    }
    trackers_.push_back(std::move(tracker));
  }

  void add_regular(Term constraint) {
    const auto numbers = terms_->numbers(constraint);
    Tracker tracker{.transitions = &terms_->table(numbers), .start = numbers[1]};
    Int last_state = tracker.start;
    for (std::size_t at = 2; at < tracker.transitions->size(); at += 3)
      last_state = std::max(last_state, (*tracker.transitions)[at]);
    if (last_state > UINT16_MAX) throw Unsuited{};
    auto& [shares, outcomes] = tracker.function;
    for (Int state = 0; state <= last_state; ++state)
      outcomes.push_back(std::count(numbers.begin() + 2, numbers.end(), state));
    for (const Term operand : terms_->operands(constraint)) {
      // A fixed symbol is read in the layer of the variable before it.
      const VariableId before = shares.empty() ? graph_.variables[0] : shares.back().variable;
      const auto variable = tabulator_->narrow_variable(operand);
      if (const auto value = terms_->constant_value(operand)) {
        shares.push_back({before, std::vector(tabulator_->width(before), *value)});
      } else if (variable && *variable >= before) {
        shares.push_back({*variable, tabulator_->unary(operand).values});
      } else {
        throw Unsuited{};
      }
    }
    track(std::move(tracker));
  }

  // Requires that `sign` times the form is at most `sign` times the bound.
  void add_resource(const LinearForm& form, Int sign, Int bound) {
    Wide most = 0;
    Wide size = 0;
    for (const auto [coefficient, term] : form.addends) {
      const Interval range = terms_->bounds(term);
      most += std::max(Wide{sign} * coefficient * range.min, Wide{sign} * coefficient * range.max);
      size += magnitude(Wide{coefficient}) * std::max(-range.min, range.max);
    }
    const Wide limit = sign * (Wide{bound} - form.offset);
    if (most <= limit) return;
    if (resources_ == kMostResources || size > kLargestExactFloat) throw Unsuited{};
    graph_.limits[resources_] = static_cast<float>(limit);
    for (const auto [coefficient, term] : form.addends) {
      Tracker tracker{.function = function_of_few(*tabulator_, term), .resource = resources_};
      for (Int& outcome : tracker.function.outcomes) outcome *= sign * coefficient;
      const auto [low, high] = std::ranges::minmax(tracker.function.outcomes);
      graph_.units[resources_] = std::max(graph_.units[resources_], static_cast<float>(high - low));
      track(std::move(tracker));
    }
    ++resources_;
  }

  // Gives the number of slots. One that a tracker has left serves again.
  std::size_t assign_slots() {
    std::size_t count = 0;
    std::vector<std::size_t> free;
    for (const auto& readers : readers_) {
      for (const auto [index, share] : readers) {
        Tracker& tracker = trackers_[index];
        if (share == 0) {
          if (free.empty()) free.push_back(count++);
          tracker.slot = free.back();
          free.pop_back();
        }
        if (share + 1 == tracker.function.shares.size()) free.push_back(tracker.slot);
      }
    }
    return count;
  }

  // False if the value breaks a constraint.
  bool advance(std::size_t layer, std::uint32_t value, State& state, Usage& usage) const {
    for (const auto [index, share] : readers_[layer]) {
      const Tracker& tracker = trackers_[index];
      const auto& [shares, outcomes] = tracker.function;
      Int total = share == 0 ? tracker.start : state[tracker.slot];
      const Int amount = shares[share].amounts[value];
      if (tracker.transitions != nullptr) {
        const auto row = tracker.transitions->find_row(3, std::array{total, amount});
        if (!row) return false;
        total = (*tracker.transitions)[*row + 2];
        if (total < 0) throw Unsuited{};
      } else {
        total = std::min<Int>(total + amount, std::ssize(outcomes) - 1);
      }
      const bool ends = share + 1 == shares.size();
      state[tracker.slot] = static_cast<char16_t>(ends ? 0 : total);
      if (!ends) continue;
      if (tracker.resource != kNone) {
        usage[tracker.resource] += static_cast<float>(outcomes[total]);
      } else if (outcomes[total] == 0) {
        return false;
      }
    }
    return true;
  }

  // Gives the arcs of each state, and puts the next layer's states in their place.
  std::vector<std::vector<RowGraph::Arc>> expand(std::size_t layer, std::vector<State>& states) {
    const Domain& domain = tabulator_->model().domains[graph_.variables[layer]];
    std::vector<std::vector<RowGraph::Arc>> arcs(states.size());
    std::unordered_map<State, std::uint32_t> known;
    std::vector<State> reached;
    State next;
    for (const Int choice : domain.values()) {
      const auto value = static_cast<std::uint32_t>(choice - domain.min());
      const auto first_letter = static_cast<std::uint32_t>(graph_.letters.size());
      for (std::size_t from = 0; from < states.size(); ++from) {
        next = states[from];
        Usage usage{};
        if (!advance(layer, value, next, usage)) continue;
        const auto [place, is_new] = known.try_emplace(next, reached.size());
        if (is_new) reached.push_back(next);
        std::uint32_t letter = first_letter;
        while (letter < graph_.letters.size() && graph_.letters[letter].usage != usage) ++letter;
        if (letter == graph_.letters.size())
          graph_.letters.push_back({graph_.first_cells[layer] + value, usage});
        arcs[from].push_back({place->second, letter});
      }
    }
    states = std::move(reached);
    return arcs;
  }

  // States with the same arcs become one node (Revuz, 1992), and those that lead nowhere get none.
  std::vector<std::uint32_t> merge(std::vector<std::vector<RowGraph::Arc>>& layer,
                                   std::span<const std::uint32_t> later) {
    std::unordered_map<std::u32string, std::uint32_t> known{{U"", kNone}};
    std::vector<std::uint32_t> nodes;
    std::u32string key;
    for (auto& arcs : layer) {
      for (RowGraph::Arc& arc : arcs) arc.to = later[arc.to];
      std::erase_if(arcs, [](RowGraph::Arc arc) { return arc.to == kNone; });
      key.clear();
      for (const auto [to, letter] : arcs)
        key.append({static_cast<char32_t>(to), static_cast<char32_t>(letter)});
      const auto [place, is_new] = known.try_emplace(key, graph_.start() + 1);
      nodes.push_back(place->second);
      if (!is_new) continue;
      Usage least;
      least.fill(kLargestExactFloat);
      for (const auto [to, letter] : arcs) {
        for (std::size_t at = 0; at < kMostResources; ++at)
          least[at] = std::min(least[at], graph_.letters[letter].usage[at] + graph_.least_to_end[to][at]);
      }
      graph_.least_to_end.push_back(least);
      graph_.arcs.insert(graph_.arcs.end(), arcs.begin(), arcs.end());
      graph_.first_arcs.push_back(graph_.arcs.size());
    }
    return nodes;
  }

  Tabulator* tabulator_;
  const Terms* terms_;
  RowGraph graph_;
  std::vector<Tracker> trackers_;
  std::vector<std::vector<Reader>> readers_;  // For each layer.
  std::uint32_t resources_ = 0;
};

}  // namespace

RowGraph make_row_graph(Tabulator& tabulator, std::vector<VariableId> variables,
                        std::span<const Term> constraints, std::int64_t& budget) {
  GraphBuilder builder(tabulator, std::move(variables));
  for (const Term constraint : constraints) {
    poll_stop();
    builder.add(constraint);
  }
  return builder.build(budget);
}

}  // namespace btlang::local
