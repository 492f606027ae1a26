#include "runtime/compile/table_encoding.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "runtime/compile/linear_encoding.hpp"
#include "runtime/compile/thresholds.hpp"

namespace btlang {
namespace {

void drop_repeated_rows(Table& table) {
  const std::size_t arity = table.items.size();
  const auto row = [&](std::size_t index) { return std::span(table.rows).subspan(index * arity, arity); };
  std::vector<std::size_t> order(table.rows.size() / arity);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order,
                    [&](auto a, auto b) { return std::ranges::lexicographical_compare(row(a), row(b)); });
  std::vector<Int> rows;
  for (std::size_t at = 0; at < order.size(); ++at) {
    if (at > 0 && std::ranges::equal(row(order[at]), row(order[at - 1]))) continue;
    rows.insert(rows.end(), row(order[at]).begin(), row(order[at]).end());
  }
  table.rows = std::move(rows);
}

// The rows that can be taken, over the items' open variables. Nothing if there is none.
std::optional<Table> possible_rows(const ProblemBuilder& builder, std::span<const View> items,
                                   std::span<const Int> rows) {
  Table table;
  std::vector<std::size_t> columns;
  for (const View item : items) {
    const Var var = Var::at(item.var.index());
    columns.push_back(std::ranges::find(table.items, var) - table.items.begin());
    if (columns.back() == table.items.size() && !builder.fixed(item)) table.items.push_back(var);
  }
  bool any = false;
  std::vector<std::optional<Int>> taken(table.items.size());
  for (std::size_t row = 0; row < rows.size(); row += items.size()) {
    std::ranges::fill(taken, std::nullopt);
    bool possible = true;
    for (std::size_t at = 0; at < items.size() && possible; ++at) {
      possible = builder.contains(items[at], rows[row + at]);
      if (!possible || builder.fixed(items[at])) continue;
      const Int plain = (rows[row + at] - items[at].offset) * (items[at].var.negated() ? -1 : 1);
      possible = taken[columns[at]].value_or(plain) == plain;
      taken[columns[at]] = plain;
    }
    if (!possible) continue;
    any = true;
    for (const std::optional<Int> value : taken) table.rows.push_back(value.value_or(0));
  }
  if (!any) return std::nullopt;
  if (!table.items.empty()) drop_repeated_rows(table);
  return table;
}

using RowsByValue = std::map<Int, std::vector<std::size_t>>;

// A row needs no literal of its own where it alone has some value.
std::vector<Lit> row_literals(ProblemBuilder& builder, const Table& table,
                              std::span<const RowsByValue> columns, Lit condition) {
  const std::size_t arity = table.items.size();
  std::vector<Lit> lits;
  for (std::size_t row = 0; row < table.rows.size(); row += arity) {
    std::optional<Lit> chosen;
    for (std::size_t at = 0; at < arity && condition == kTrueLit; ++at) {
      if (columns[at].at(table.rows[row + at]).size() == 1)
        chosen = builder.equals(View{table.items[at]}, table.rows[row + at]);
    }
    const Lit lit = lits.emplace_back(chosen ? *chosen : builder.add_literal());
    builder.add_clause({~lit, condition});
    for (std::size_t at = 0; at < arity; ++at) {
      builder.add_clause({~lit, builder.equals(View{table.items[at]}, table.rows[row + at])});
    }
  }
  return lits;
}

// Each value needs a row that has it; with two items, that is a value of the other.
void add_support_clauses(ProblemBuilder& builder, const Table& table, std::span<const RowsByValue> columns,
                         Lit condition) {
  const bool binary = table.items.size() == 2;
  const std::vector<Lit> row_lits =
      binary ? std::vector<Lit>() : row_literals(builder, table, columns, condition);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    for (const auto& [value, rows] : columns[at]) {
      const Lit taken = builder.equals(View{table.items[at]}, value);
      std::vector<Lit> clause{~condition, ~taken};
      LinearForm flow = LinearForm().add(-1, taken);
      for (const std::size_t row : rows) {
        clause.push_back(binary ? builder.equals(View{table.items[1 - at]}, table.rows[2 * row + 1 - at])
                                : row_lits[row]);
        flow.add(1, clause.back());
      }
      builder.add_clause(clause);
      if (binary || condition != kTrueLit || builder.problem().model->objectives.empty()) continue;
      Linear balance = flow.normalised(builder);
      balance.relation = Linear::Relation::Equal;
      if (balance.sum.size() > 0) builder.problem().implied_rows.push_back(std::move(balance));
    }
  }
}

struct Transition {
  Int from;
  Int value;
  Int to;
};

// For each item, the transitions that lie on some accepted word.
std::vector<std::vector<Transition>> useful_transitions(const ProblemBuilder& builder,
                                                        std::span<const View> word,
                                                        const ConstantTable& table, Int start,
                                                        std::span<const Int> accepting) {
  std::map<std::pair<Int, Int>, Int> next_state;
  for (std::size_t row = 0; row < table.size(); row += 3)
    next_state.try_emplace({table[row], table[row + 1]}, table[row + 2]);
  std::vector<std::vector<Transition>> steps(word.size());
  Domain states(start, start);
  std::vector<Int> reached;
  for (std::size_t at = 0; at < word.size(); ++at) {
    reached.clear();
    for (const auto& [key, to] : next_state) {
      if (!states.contains(key.first) || !builder.contains(word[at], key.second)) continue;
      steps[at].push_back({key.first, key.second, to});
      reached.push_back(to);
    }
    states = Domain::of_values(reached);
  }
  states = states.intersection(Domain::of_values(accepting));
  if (states.empty()) throw Impossible{};
  for (std::size_t at = word.size(); at-- > 0;) {
    std::erase_if(steps[at], [&](Transition step) { return !states.contains(step.to); });
    reached.clear();
    for (const Transition step : steps[at]) reached.push_back(step.from);
    states = Domain::of_values(reached);
  }
  return steps;
}

}  // namespace

void add_table(ProblemBuilder& builder, std::span<const View> items, std::span<const Int> rows,
               Lit condition) {
  std::optional<Table> table = possible_rows(builder, items, rows);
  if (!table) return builder.add_clause({~condition});
  const std::size_t arity = table->items.size();
  std::vector<RowsByValue> columns(arity);
  for (std::size_t at = 0; at < table->rows.size(); ++at)
    columns[at % arity][table->rows[at]].push_back(at / arity);
  Wide combinations = 1;
  for (std::size_t at = 0; at < arity; ++at) {
    std::vector<Int> values;
    for (const auto& entry : columns[at]) values.push_back(entry.first);
    builder.add_member(View{table->items[at]}, Domain::of_values(values), condition);
    combinations = saturate(combinations * std::ssize(values));
  }
  if (combinations * arity == Wide{table->rows.size()}) return;
  const auto keeps_values = [&](Var var) {
    return builder.keep_values(View{var}, threshold::kValuesWhenDistinct);
  };
  const bool wants_propagator = !builder.learning() || table->rows.size() > threshold::kCellsInClauses;
  if (condition == kTrueLit && wants_propagator && std::ranges::all_of(table->items, keeps_values)) {
    return builder.add(std::move(*table));
  }
  for (std::size_t at = 0; at < arity; ++at) {
    const View item{table->items[at]};
    if (builder.width(item) > 2)
      builder.keep_values(item, threshold::kValuesPerComparison * columns[at].size());
  }
  add_support_clauses(builder, *table, columns, condition);
}

void add_forbidden_rows(ProblemBuilder& builder, std::span<const View> items, std::span<const Int> rows,
                        Lit condition) {
  std::vector<Lit> clause;
  for (std::size_t row = 0; row < rows.size(); row += items.size()) {
    clause.assign(1, ~condition);
    for (std::size_t at = 0; at < items.size(); ++at)
      clause.push_back(~builder.equals(items[at], rows[row + at]));
    builder.add_clause(clause);
  }
}

void add_regular(ProblemBuilder& builder, std::span<const View> word, const ConstantTable& transitions,
                 Int start, std::span<const Int> accepting) {
  const auto steps = useful_transitions(builder, word, transitions, start, accepting);
  std::vector<Int> states{start};
  View state = builder.constant(0);
  for (std::size_t at = 0; at < word.size(); ++at) {
    std::vector<Int> next_states;
    for (const Transition step : steps[at]) next_states.push_back(step.to);
    next_states = Domain::of_values(next_states).values();
    // Which accepting state ends the word does not matter.
    const Int last_number = at + 1 == word.size() ? 0 : std::ssize(next_states) - 1;
    const View next = last_number == 0 ? builder.constant(0) : builder.add_variable({0, last_number});
    const auto number = [](const std::vector<Int>& all, Int one) {
      return std::ranges::lower_bound(all, one) - all.begin();
    };
    std::vector<Int> rows;
    for (const auto [from, value, to] : steps[at]) {
      rows.insert(rows.end(), {number(states, from), value, std::min(number(next_states, to), last_number)});
    }
    add_table(builder, std::array{state, word[at], next}, rows);
    state = next;
    states = std::move(next_states);
  }
}

}  // namespace btlang
