#include "runtime/compile/table_encoding.hpp"

#include <algorithm>

#include <map>
#include <numeric>

#include "runtime/compile/linear_encoding.hpp"

namespace btlang {
namespace {

void drop_repeated_rows(Table& table) {
  const std::size_t arity = table.items.size();
  const auto row = [&](std::size_t index) {
    poll_stop();
    return std::span(table.rows).subspan(index * arity, arity);
  };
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
  for (std::size_t row = 0; row < rows.size(); row += items.size(), poll_stop()) {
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

using RowsByLiteral = std::map<Lit, std::vector<std::size_t>>;

// A row needs no literal of its own where it alone has some cell.
std::vector<Lit> row_literals(ProblemBuilder& builder, std::span<const Lit> cells,
                              std::span<const RowsByLiteral> columns, Lit condition) {
  std::vector<Lit> lits;
  for (std::size_t first = 0; first < cells.size(); first += columns.size()) {
    const auto row = cells.subspan(first, columns.size());
    std::optional<Lit> chosen;
    for (std::size_t at = 0; at < row.size() && condition == kTrueLit; ++at) {
      if (columns[at].at(row[at]).size() == 1) chosen = row[at];
    }
    const Lit lit = lits.emplace_back(chosen ? *chosen : builder.add_literal());
    builder.add_clause({~lit, condition});
    for (const Lit cell : row) builder.add_clause({~lit, cell});
  }
  return lits;
}

}  // namespace

void add_supports(ProblemBuilder& builder, std::span<const Lit> cells, std::size_t arity, Lit condition) {
  std::vector<RowsByLiteral> columns(arity);
  for (std::size_t at = 0; at < cells.size(); ++at, poll_stop())
    columns[at % arity][cells[at]].push_back(at / arity);
  // With two columns, the other cell stands for the row.
  const bool binary = arity == 2;
  const std::vector<Lit> row_lits =
      binary ? std::vector<Lit>() : row_literals(builder, cells, columns, condition);
  std::vector<Lit> clause;
  for (std::size_t at = 0; at < arity; ++at) {
    for (const auto& [taken, rows] : columns[at]) {
      clause = {~condition, ~taken};
      for (const std::size_t row : rows) clause.push_back(binary ? cells[2 * row + 1 - at] : row_lits[row]);
      builder.add_clause(clause);
      if (binary || condition != kTrueLit || builder.problem().model->objectives.empty()) continue;
      LinearForm flow = LinearForm().add(-1, taken);
      for (const std::size_t row : rows) flow.add(1, row_lits[row]);
      Linear balance = flow.normalised(builder);
      balance.relation = Linear::Relation::Equal;
      if (balance.sum.size() > 0) builder.problem().implied_rows.push_back(std::move(balance));
    }
  }
}

void add_table(ProblemBuilder& builder, std::span<const View> items, std::span<const Int> rows,
               Lit condition) {
  std::optional<Table> table = possible_rows(builder, items, rows);
  if (!table) return builder.add_clause({~condition});
  const std::size_t arity = table->items.size();
  Wide combinations = 1;
  for (std::size_t at = 0; at < arity; ++at) {
    std::vector<Int> values;
    for (std::size_t cell = at; cell < table->rows.size(); cell += arity) values.push_back(table->rows[cell]);
    const Domain used = Domain::of_values(values);
    builder.add_member(View{table->items[at]}, used, condition);
    combinations = saturate(combinations * used.size());
  }
  if (combinations * arity == Wide{table->rows.size()}) return;
  const auto keeps_values = [&](Var var) {
    return builder.keep_values(View{var}, builder.parameters().values_when_distinct);
  };
  const bool wants_propagator =
      !builder.learning() || table->rows.size() > builder.parameters().cells_in_clauses;
  if (condition == kTrueLit && wants_propagator && std::ranges::all_of(table->items, keeps_values)) {
    return builder.add(std::move(*table));
  }
  std::vector<Lit> cells;
  for (const Var item : table->items) {
    if (builder.width(View{item}) > 2)
      builder.keep_values(View{item}, std::min(builder.size(View{item}), std::uint64_t{table->rows.size()}) *
                                          builder.parameters().values_per_comparison);
  }
  for (std::size_t at = 0; at < table->rows.size(); ++at)
    cells.push_back(builder.equals(View{table->items[at % arity]}, table->rows[at]));
  add_supports(builder, cells, arity, condition);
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

}  // namespace btlang
