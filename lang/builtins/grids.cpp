// Built-ins on grids, which may have millions of cells.
#include <fmt/format.h>

#include <map>

#include "lang/builtins/builtins.hpp"
#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

// The keys that all rows have.
Value column_keys(const Value& grid) {
  check_item_count(need_collection(grid).size());
  Value keys = Value::positions(0);
  for (std::size_t at = 0; at < grid.size(); ++at) {
    poll_stop_at(at);
    const Value row = grid.at(at);
    if (!row.is_collection() && !row.is(Kind::String)) {
      throw Error(fmt::format("a grid is a collection of rows, but one of these is {}", describe(row)));
    }
    if (at == 0) keys = row.keys();
    if (row.keys() == keys) continue;
    throw Error(fmt::format("the rows of a grid must be alike, but row {} has the keys {} and row {} has {}",
                            brief(grid.keys().at(0)), brief(keys), brief(grid.keys().at(at)),
                            brief(row.keys())));
  }
  return keys;
}

// Row by row, each cell's edge to the right and then its edge down.
Value grid_edges(const Arguments& arguments) {
  const Value columns = column_keys(arguments[0]);
  const Value rows = arguments[0].keys();
  const std::size_t width = columns.size();
  const std::size_t height = rows.size();
  if (width == 0) return Value::list({});
  const Wide count = (Wide{height} * (width - 1)) + (Wide{height - 1} * width);
  check_item_count(count);
  return Value::generated(static_cast<std::size_t>(count), [=](std::size_t edge) {
    const std::size_t row = edge / ((2 * width) - 1);
    const std::size_t in_row = edge % ((2 * width) - 1);
    const bool is_last_row = row + 1 == height;
    const std::size_t column = is_last_row ? in_row : in_row / 2;
    const bool goes_right = is_last_row || (in_row % 2 == 0 && column + 1 < width);
    const auto cell = [&](std::size_t r, std::size_t c) { return Value::pair(rows.at(r), columns.at(c)); };
    return Value::pair(cell(row, column), goes_right ? cell(row, column + 1) : cell(row + 1, column));
  });
}

std::size_t position_in(const Value& collection, const Value& key) {
  const auto position = need_collection(collection).keys().position_of(key);
  if (!position) throw_missing_key(collection, key);
  return *position;
}

Value cells(const Arguments& arguments) {
  const Value& grid = need_collection(arguments[0]);
  check_item_count(grid.size());
  Wide count = 0;
  for (const Value row : grid) check_item_count(count += need_collection(row).size());
  std::vector<Value> found;
  found.reserve(static_cast<std::size_t>(count));
  for (std::size_t at = 0; const Value row : grid.keys()) {
    for (const Value column : grid.at(at++).keys()) found.push_back(Value::pair(row, column));
  }
  return Value::list(std::move(found));
}

// Row by row. In a ragged grid, a row that is too short has none.
Value neighbors(const Arguments& arguments) {
  const Value& grid = arguments[0];
  const std::size_t row = position_in(grid, need_constant(arguments[1], "a row"));
  const std::size_t column = position_in(grid.at(row), need_constant(arguments[2], "a column"));
  const bool diagonal = arguments.size() == 4 && need_bool(arguments[3], "`diagonal`");
  const Value rows = grid.keys();
  const Value columns = grid.at(row).keys();
  std::vector<Value> found;
  found.reserve(diagonal ? 8 : 4);
  for (std::size_t r = row - std::min<std::size_t>(row, 1); r < std::min(row + 2, rows.size()); ++r) {
    const Value keys_there = need_collection(grid.at(r)).keys();
    for (std::size_t c = column - std::min<std::size_t>(column, 1); c < std::min(column + 2, columns.size());
         ++c) {
      const bool touches = diagonal ? r != row || c != column : (r != row) != (c != column);
      if (touches && keys_there.position_of(columns.at(c)))
        found.push_back(Value::pair(rows.at(r), columns.at(c)));
    }
  }
  return Value::list(std::move(found));
}

Value painted_row(const Value& row, std::span<const std::size_t> columns, const Value& mark) {
  const std::string mark_text = row.is(Kind::String) ? to_text(need_constant(mark, "a mark on text")) : "";
  if (mark_text.size() == 1 && row.size() == row.as_string().size()) {
    std::string text(row.as_string());
    for (const std::size_t column : columns) text[column] = mark_text[0];
    return Value::owning_string(std::move(text));
  }
  std::vector<Value> items = items_of(row);
  for (const std::size_t column : columns) items[column] = mark;
  if (!row.is(Kind::String)) return shaped_like(row, std::move(items));
  std::string text;
  for (const Value& item : items) append_text(text, item);
  return Value::string(text);
}

Value paint(const Arguments& arguments) {
  const Value& grid = need_collection(arguments[0]);
  std::vector<Value> rows = items_of(grid);
  std::map<std::size_t, std::vector<std::size_t>> marked;
  for (const Value& cell : items_of(need_sequence(need_constant(arguments[1], "the cells to paint")))) {
    if (!cell.is(Kind::List) || cell.size() != 2) throw_wrong_kind("a cell, `(row, column)`", cell);
    const std::size_t row = position_in(grid, cell.at(0));
    marked[row].push_back(position_in(rows[row], cell.at(1)));
  }
  for (const auto& [row, columns] : marked) rows[row] = painted_row(rows[row], columns, arguments[2]);
  const bool is_text =
      grid.is(Kind::List) && std::ranges::all_of(rows, [](const Value& row) { return row.is(Kind::String); });
  return is_text ? Value::text_grid(std::move(rows)) : shaped_like(grid, std::move(rows));
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"cells", {"grid"}, cells},
    {"neighbors", {"grid", "r", "c", "diagonal?"}, neighbors},
    {"grid_edges", {"grid"}, grid_edges},
    {"paint", {"grid", "cells", "mark"}, paint},
    {"_column_keys", {"grid"}, [](const Arguments& in) { return column_keys(in[0]); }},
});

}  // namespace

std::span<const Builtin> grid_builtins() { return kBuiltins; }

}  // namespace btlang
