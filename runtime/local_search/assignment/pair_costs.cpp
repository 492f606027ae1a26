#include "runtime/local_search/assignment/pair_costs.hpp"

#include <algorithm>
#include <bit>

#include "runtime/model/hash.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kLargestTable = 1'100'000;
constexpr std::size_t kMostTabulated = 8'000'000;
constexpr std::size_t kMostCells = 8'000'000;
constexpr std::size_t kSparseShare = 8;
constexpr std::size_t kLongestSearchedMove = 4;

}  // namespace

PairCosts::PairCosts(Tabulator& tabulator, std::vector<Term>& constraints, LinearForm& objective,
                     std::span<const Int> values)
    : places_(values.size()) {
  std::size_t cells = 0;
  for (const VariableId variable : tabulator.variables())
    cells += std::min(tabulator.width(variable), Tabulator::kWidestTable);
  if (cells > kMostCells) return;
  std::vector<Edge> edges;
  take_constraints(tabulator, constraints, edges);
  take_addends(tabulator, objective, edges);
  lay_out(tabulator, edges, values);
  recount();
}

const PairCosts::Table* PairCosts::intern(std::vector<double> entries, std::size_t columns) {
  std::uint64_t key = columns;
  for (const double entry : entries) key = mix_hash(key, std::bit_cast<std::uint64_t>(entry));
  if (const auto known = by_content_.find(key); known != by_content_.end()) return known->second;
  Table& table = tables_.emplace_back(Table{columns, std::move(entries)});
  by_content_[key] = &table;
  const std::size_t size = table.entries.size();
  const bool is_sparse = kSparseShare * (size - std::ranges::count(table.entries, 0.0)) <= size;
  std::vector<double> turned(size);
  for (std::size_t at = 0; at < size; ++at) {
    turned[(at % columns * (size / columns)) + (at / columns)] = table.entries[at];
    if (is_sparse && at % columns == 0) table.row_starts.push_back(table.filled_columns.size());
    if (is_sparse && table.entries[at] != 0) table.filled_columns.push_back(at % columns);
  }
  if (is_sparse) table.row_starts.push_back(table.filled_columns.size());
  table.transposed = intern(std::move(turned), size / columns);
  return &table;
}

// For a rule, an entry is 1 where any of the terms fails. Null if tabulating would take too long.
const PairCosts::Table* PairCosts::table_for(Tabulator& tabulator, std::span<const Term> terms,
                                             bool is_rule) {
  const auto [first, second] = *tabulator.variable_pair(terms[0]);
  if (std::max(tabulator.width(first), tabulator.width(second)) > Tabulator::kWidestTable) return nullptr;
  std::uint64_t key = is_rule ? 1 : 0;
  for (const Term term : terms) key += mix_hash(0, tabulator.shape(term));
  if (const auto known = by_shape_.find(key); known != by_shape_.end()) return known->second;
  const std::size_t size = tabulator.width(first) * tabulator.width(second);
  if (size > kLargestTable || tabulated_ > kMostTabulated) return nullptr;
  tabulated_ += size * terms.size();
  std::vector<double> entries(size);
  for (const Term term : terms) {
    for (std::size_t at = 0; const Int value : tabulator.binary(term)) {
      entries[at] =
          is_rule ? std::max(entries[at], 1.0 - static_cast<double>(value)) : static_cast<double>(value);
      ++at;
    }
  }
  return by_shape_[key] = intern(std::move(entries), tabulator.width(second));
}

void PairCosts::take_constraints(Tabulator& tabulator, std::vector<Term>& constraints,
                                 std::vector<Edge>& edges) {
  // How far a sum is from its limit guides the search better than whether it is met.
  const auto pair_of = [&](Term term) {
    const Op op = tabulator.model().terms.op(term);
    return op == Op::AtMost && !std::ranges::all_of(tabulator.model().terms.operands(term),
                                                    [&](Term operand) {
                                                      return tabulator.model().terms.is_condition(operand);
                                                    })
               ? std::nullopt
               : tabulator.variable_pair(term);
  };
  std::vector<Term> paired;
  std::ranges::copy_if(constraints, std::back_inserter(paired),
                       [&](Term term) { return pair_of(term).has_value(); });
  std::erase_if(constraints, [&](Term term) { return pair_of(term).has_value(); });
  std::ranges::stable_sort(paired, {}, polling([&](Term term) { return *tabulator.variable_pair(term); }));
  for (std::size_t first = 0, last = 0; first < paired.size(); first = last) {
    poll_stop();
    const auto pair = *tabulator.variable_pair(paired[first]);
    while (last < paired.size() && tabulator.variable_pair(paired[last]) == pair) ++last;
    const auto group = std::span(paired).subspan(first, last - first);
    const Table* const table = table_for(tabulator, group, true);
    if (table == nullptr) {
      constraints.insert(constraints.end(), group.begin(), group.end());
      continue;
    }
    const auto rule = static_cast<RuleId>(rules_.size());
    rules_.push_back({pair});
    edges.insert(edges.end(),
                 {{pair[0], {pair[1], rule, table, 1}}, {pair[1], {pair[0], rule, table->transposed, 1}}});
  }
}

void PairCosts::take_addends(Tabulator& tabulator, LinearForm& objective, std::vector<Edge>& edges) {
  std::erase_if(objective.addends, [&](const Addend& addend) {
    const auto pair = tabulator.variable_pair(addend.term);
    const Table* const table = pair ? table_for(tabulator, std::array{addend.term}, false) : nullptr;
    if (table == nullptr) return false;
    const auto factor = static_cast<double>(addend.coefficient);
    const auto [first, second] = *pair;
    edges.insert(edges.end(), {{first, {second, kNone, table, factor}},
                               {second, {first, kNone, table->transposed, factor}}});
    return true;
  });
}

void PairCosts::lay_out(const Tabulator& tabulator, std::vector<Edge>& edges, std::span<const Int> values) {
  std::ranges::stable_sort(edges, {},
                           polling([](const Edge& edge) { return std::pair(edge.from, edge.link.other); }));
  std::uint32_t cells = 0;
  for (const auto& [from, link] : edges) {
    Place& place = places_[from];
    if (place.first_link == place.last_link) {
      place.first_link = links_.size();
      place.first_cell = std::exchange(cells, cells + tabulator.width(from));
      place.first_value = tabulator.model().domains[from].min();
      place.at = place.trial = values[from] - place.first_value;
    } else if (Link& last = links_.back();
               last.other == link.other && last.table == link.table && last.rule == link.rule) {
      last.factor += link.factor;
      continue;
    }
    if (link.rule != kNone) rules_[link.rule].links[from < link.other ? 0 : 1] = links_.size();
    links_.push_back(link);
    place.last_link = links_.size();
  }
  objectives_.resize(cells);
  penalties_.resize(cells);
}

void PairCosts::recount() {
  std::ranges::fill(objectives_, 0);
  std::ranges::fill(penalties_, 0);
  objective_ = 0;
  work_ += objectives_.size() / 2;
  for (VariableId variable = 0; variable < places_.size(); ++variable) {
    poll_stop();
    for (const Link& link : links(variable)) {
      add_row(link, places_[variable].at, link.factor);
      const double entry = link.table->at(places_[variable].at, places_[link.other].at);
      if (link.rule != kNone) review(link.rule, entry != 0);
      if (link.rule == kNone && variable < link.other) objective_ += link.factor * entry;
    }
  }
}

inline void PairCosts::add_row(const Link& link, std::size_t row, double factor) {
  const Table& table = *link.table;
  double* const cells =
      (link.rule == kNone ? objectives_ : penalties_).data() + places_[link.other].first_cell;
  const double* const entries = table.entries.data() + (row * table.columns);
  if (table.row_starts.empty()) {
    const std::size_t columns = table.columns;
#pragma omp simd
    for (std::size_t column = 0; column < columns; ++column) cells[column] += factor * entries[column];
    work_ += 2 + (columns / 5);
    return;
  }
  for (std::uint32_t at = table.row_starts[row]; at < table.row_starts[row + 1]; ++at)
    cells[table.filled_columns[at]] += factor * entries[table.filled_columns[at]];
  work_ += 1 + table.row_starts[row + 1] - table.row_starts[row];
}

void PairCosts::review(RuleId rule, bool is_broken) {
  std::uint32_t& place = rules_[rule].place;
  if (is_broken == (place != kNone)) return;
  if (is_broken) {
    place = broken_.size();
    return broken_.push_back(rule);
  }
  rules_[broken_[place] = broken_.back()].place = place;
  broken_.pop_back();
  place = kNone;
}

void PairCosts::set_weight(RuleId rule, double weight) {
  for (const std::size_t side : {0, 1}) {
    Link& link = links_[rules_[rule].links[side]];
    add_row(link, places_[rules_[rule].variables[side]].at, weight - link.factor);
    link.factor = weight;
  }
}

// Each variable's cells price it beside the other's old value. This adds what both moving makes of that.
inline void PairCosts::correct(const Link& link, const Place& own, Cost& cost) const {
  const Place& other = places_[link.other];
  const Table& table = *link.table;
  (link.rule == kNone ? cost.objective : cost.penalty) +=
      link.factor * (table.at(own.trial, other.trial) - table.at(own.trial, other.at) -
                     table.at(own.at, other.trial) + table.at(own.at, other.at));
}

Cost PairCosts::price(std::span<const Change> changes) {
  Cost cost;
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const auto [variable, from, to] = changes[index];
    const std::span<const Link> own = links(variable);
    if (own.empty()) continue;
    const Cost alone = price(variable, to);
    cost = {cost.objective + alone.objective, cost.penalty + alone.penalty};
    Place& place = places_[variable];
    place.trial = to - place.first_value;
    work_ += 5;
    if (index >= kLongestSearchedMove) {
      for (const Link& link : own) {
        if (places_[link.other].trial != places_[link.other].at) correct(link, place, cost);
      }
      work_ += 2 * own.size();
      continue;
    }
    for (const Change& earlier : changes.first(index)) {
      const Link* link = own.data();
      for (std::size_t left = own.size(); left > 1; left -= left / 2)
        link += link[(left / 2) - 1].other < earlier.variable ? left / 2 : 0;
      for (; link != own.data() + own.size() && link->other == earlier.variable; ++link)
        correct(*link, place, cost);
      work_ += 15;
    }
  }
  for (const Change& change : changes) places_[change.variable].trial = places_[change.variable].at;
  return cost;
}

void PairCosts::commit(std::span<const Change> changes) {
  for (const auto [variable, from, to] : changes) {
    Place& place = places_[variable];
    if (from == to || place.first_link == place.last_link) continue;
    objective_ += price(variable, to).objective;
    const std::uint32_t before = place.at;
    place.at = place.trial = to - place.first_value;
    for (const Link& link : links(variable)) {
      add_row(link, before, -link.factor);
      add_row(link, place.at, link.factor);
      if (link.rule == kNone) continue;
      const std::uint32_t column = places_[link.other].at;
      if (link.table->at(before, column) != link.table->at(place.at, column))
        review(link.rule, link.table->at(place.at, column) != 0);
    }
  }
}

std::optional<VariableId> PairCosts::some_neighbour(VariableId variable, Random& random) const {
  return links(variable).empty() ? std::nullopt : std::optional(random.among(links(variable)).other);
}

void PairCosts::add_conflicts(VariableId variable, Int value, std::vector<VariableId>& conflicts) {
  if (rules_.empty()) return;
  const std::size_t row = value - places_[variable].first_value;
  for (const Link& link : links(variable)) {
    if (link.rule != kNone && link.table->at(row, places_[link.other].at) != 0)
      conflicts.push_back(link.other);
  }
  work_ += 2 * links(variable).size();
}

}  // namespace btlang::local
