#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "lang/data/cell_number.hpp"
#include "lang/data/characters.hpp"
#include "lang/data/data.hpp"
#include "lang/data/sheet_layout.hpp"
#include "lang/data/table_column.hpp"
#include "lang/error.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

using Row = Sheet::Row;

// How surely a cell labels its row as a total. "Total Recall" and "Total" may also be names.
enum class TotalLabel : std::uint8_t { None, Possible, Sure };

// A quick test that most cells fail.
bool has_start_of_total(std::string_view text) {
  for (std::size_t at = 2; at < text.size(); ++at) {
    const auto is = [&](const char* word) {
      return (text[at - 2] | ' ') == word[0] && (text[at - 1] | ' ') == word[1] &&
             (text[at] | ' ') == word[2];
    };
    if (is("tot") || is("sum") || is("ges")) return true;
  }
  return false;
}

TotalLabel total_label(const Value& cell) {
  if (!cell.is(Kind::String) || !has_start_of_total(cell.as_string())) return TotalLabel::None;
  const std::string text = ascii_lower_case(cell.as_string());
  const std::string_view label = std::string_view(text).substr(0, text.find_last_not_of(" :") + 1);
  for (const std::string_view words :
       {"subtotal", "sub-total", "sub total", "grand total", "zwischensumme"}) {
    if (label.starts_with(words) || label.ends_with(words)) return TotalLabel::Sure;
  }
  const std::string_view first = label.substr(0, label.find_first_of(" :"));
  constexpr std::array<std::string_view, 6> kWords{"total", "totals", "sum", "summe", "gesamt", "totale"};
  const bool is_possible = std::ranges::count(kWords, first) > 0 || label.ends_with(" total");
  return is_possible ? TotalLabel::Possible : TotalLabel::None;
}

// Cells are often saved rounded, so they need only be within 1% of their sum.
bool is_near(const Value& cell, const Value& sum) {
  const auto squared = [](const Value& number) { return exact::product(number, number); };
  const Value scaled_gap = exact::product(exact::difference(cell, sum), Value::integer(100));
  return std::is_lt(exact::compare(squared(scaled_gap), squared(sum)));
}

// In any one column.
bool is_sum_of(std::span<const Value> total, std::span<const std::vector<Value>> rows) {
  for (std::size_t column = 0; column < total.size(); ++column) {
    if (!total[column].is(Kind::Number)) continue;
    Value sum = Value::integer(0);
    for (const std::vector<Value>& row : rows) {
      if (row[column].is(Kind::Number)) sum = exact::sum(sum, row[column]);
    }
    if (is_near(total[column], sum)) return true;
  }
  return false;
}

class TableReader {
 public:
  TableReader(const Sheet& sheet, const std::string& file) : sheet_(&sheet), file_(file) {
    const std::size_t header = find_header(sheet, file);
    header_ = sheet.rows()[header];
    rows_ = std::span(sheet.rows()).subspan(header + 1);
    check_item_count(Wide{header_.extent} * rows_.size());
  }

  Value read(std::span<const std::string> text_columns) {
    check_header_is_no_data();
    for (const Row& row : rows_) check_not_too_long(row);
    const Value names = read_header(text_columns);
    for (const Row& row : rows_) check_not_too_short(row);
    std::vector<std::vector<Value>> cells(rows_.size());
    for (const TableColumn& column : columns_) {
      for (std::size_t at = 0; Value & value : column.values(columns_, file_)) {
        poll_stop_at(at);
        cells[at].reserve(columns_.size());
        cells[at++].push_back(std::move(value));
      }
    }
    check_no_row_is_a_total(cells);
    std::vector<Value> records;
    records.reserve(rows_.size());
    for (std::vector<Value>& row : cells) {
      poll_stop_at(records.size());
      records.push_back(Value::map(names, Value::list(std::move(row)), /*loose=*/true));
    }
    return Value::list(std::move(records));
  }

 private:
  [[nodiscard]] Place place(const Row& row, std::size_t column) const {
    return {file_, row.line, static_cast<std::uint32_t>(column + 1)};
  }

  // A table of numbers without a header would lose its first row. Numbers that count up, as years do, are
  // names.
  void check_header_is_no_data() const {
    Value expected;
    bool counts_up = header_.extent > 1;
    for (std::size_t index = 0; index < header_.extent; ++index) {
      const std::string_view name = sheet_->cell(header_, index);
      if (!is_cell_number(name)) return;
      const Value number = cell_number(name, '.').value_or(CellNumber{}).value;
      counts_up = counts_up && number.is_integer() && (index == 0 || number == expected);
      if (counts_up) expected = exact::sum(number, Value::integer(1));
    }
    if (counts_up) return;
    throw Error(Place{file_, header_.line}, "this row should name the columns, but it holds only numbers",
                "put a header above it; if these are the names, start one of them with a letter");
  }

  void check_not_too_long(const Row& row) const {
    if (row.extent <= header_.extent) return;
    throw Error(
        place(row, header_.extent),
        fmt::format("this row has {} cells, but the header on line {} names {}", row.extent, header_.line,
                    header_.extent),
        fmt::format("put a cell that holds '{}' in double quotes, or name each column", sheet_->delimiter()));
  }

  // Empty cells may be left off a row's end, but where a column is otherwise full a cell has been lost.
  void check_not_too_short(const Row& row) const {
    if (row.width >= header_.extent) return;
    const auto first_lacking = std::ranges::lower_bound(columns_, row.width, {}, &TableColumn::index);
    const bool all_optional = std::all_of(first_lacking, columns_.end(), [&](const TableColumn& column) {
      return 2 * column.empty_cells() >= rows_.size() && (column.empty_cells() > 1 || !column.has_numbers());
    });
    if (all_optional) return;
    throw Error(place(row, row.width),
                fmt::format("this row has {} cell{}, but the header on line {} names {}", row.width,
                            row.width == 1 ? "" : "s", header_.line, header_.extent),
                fmt::format("write a '{}' for each empty cell, or remove the line if it is a note",
                            sheet_->delimiter()));
  }

  // The positions of these columns in the header, where they are found as a row's fields are.
  [[nodiscard]] std::vector<std::size_t> positions_of(std::span<const std::string> wanted) const {
    std::vector<Value> names(header_.extent);
    for (std::size_t at = 0; at < names.size(); ++at) names[at] = Value::string(sheet_->cell(header_, at));
    const Value header = Value::map(Value::list(names), Value::positions(names.size()), /*loose=*/true);
    std::vector<std::size_t> positions;
    for (const std::string& name : wanted) {
      const auto position = header.key_position(Value::string(name));
      if (!position)
        throw Error(fmt::format("{} has no column \"{}\"", file_, name), "it has " + brief(header.keys()));
      positions.push_back(*position);
    }
    return positions;
  }

  Value read_header(std::span<const std::string> text_columns) {
    const std::vector<std::size_t> text_positions = positions_of(text_columns);
    std::vector<Value> names;
    std::unordered_set<std::string_view> seen;
    for (std::size_t index = 0; index < header_.extent; ++index) {
      const std::string_view name = sheet_->cell(header_, index);
      const TableColumn column(*sheet_, rows_, index, std::ranges::count(text_positions, index) > 0);
      if (name.empty() && column.empty_cells() == rows_.size()) continue;
      if (name.empty() && !names.empty()) {
        throw Error(place(header_, index), fmt::format("column {} has values but no name", index + 1));
      }
      if (!seen.insert(name).second)
        throw Error(place(header_, index), fmt::format("two columns are named \"{}\"", name));
      names.push_back(Value::string(name));
      columns_.push_back(column);
    }
    return Value::list(std::move(names));
  }

  // A spreadsheet's total would pass for one more item, and nothing in the answer would show it. The first of
  // several totals sums the rows above it, or those below it up to the next.
  void check_no_row_is_a_total(std::span<const std::vector<Value>> cells) const {
    std::vector<std::pair<std::size_t, TotalLabel>> labelled;
    for (std::size_t row = 0; row < cells.size(); ++row) {
      poll_stop_at(row);
      TotalLabel label = TotalLabel::None;
      for (const Value& cell : cells[row]) label = std::max(label, total_label(cell));
      if (label != TotalLabel::None) labelled.emplace_back(row, label);
    }
    for (std::size_t at = 0; at < labelled.size(); ++at) {
      const auto [row, label] = labelled[at];
      const std::size_t fewest = row + 1 == cells.size() ? 1 : 2;
      const auto sums_up = [&, total = row](std::size_t from, std::size_t to) {
        return to >= from + fewest && is_sum_of(cells[total], cells.subspan(from, to - from));
      };
      const bool is_last = at + 1 == labelled.size();
      if ((label == TotalLabel::Sure && std::ranges::any_of(cells[row], &Value::is_numeric)) ||
          sums_up(at == 0 ? 0 : labelled[at - 1].first + 1, row) || (is_last && sums_up(0, row)) ||
          sums_up(row + 1, is_last ? cells.size() : labelled[at + 1].first)) {
        throw Error(Place{file_, rows_[row].line}, "this row is the total of other rows",
                    "remove each total and subtotal, or give this row another label if it is meant as data");
      }
    }
  }

  const Sheet* sheet_;
  std::string file_;
  Row header_;
  std::span<const Row> rows_;
  std::vector<TableColumn> columns_;
};

}  // namespace

Value parse_table(std::string_view text, const std::string& file, std::span<const std::string> text_columns) {
  const char delimiter = take_delimiter(text, file);
  const Sheet sheet(text, delimiter);
  if (const auto line = sheet.bad_quote_line()) {
    throw Error(Place{file, *line},
                "a cell in this row opens a double quote and does not close it at its end",
                "inside a quoted cell, write a double quote twice");
  }
  if (sheet.rows().empty()) throw Error(Place{file}, "this table is empty: it has no header");
  return TableReader(sheet, file).read(text_columns);
}

}  // namespace btlang
