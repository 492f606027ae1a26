#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "lang/data/cell_number.hpp"
#include "lang/data/characters.hpp"
#include "lang/data/data.hpp"
#include "lang/data/sheet_layout.hpp"
#include "lang/error.hpp"

namespace btlang {
namespace {

using Row = Sheet::Row;

// What the filled cells of a column can be read as.
struct Column {
  std::size_t index = 0;
  std::size_t empty_cells = 0;
  bool fits_point = true;
  bool fits_comma = true;
  bool has_numbers = false;
  std::string_view currency;
  const Row* first_filled = nullptr;
  const Row* ambiguous = nullptr;  // The first whose cell, such as 1,250, has another value with each mark.
  const Row* stray = nullptr;      // The first whose cell keeps the column from holding numbers.

  [[nodiscard]] bool is_numeric() const { return fits_point || fits_comma; }
};

bool says_total(const Value& cell) {
  if (!cell.is(Kind::String)) return false;
  const std::string text = ascii_lower_case(cell.as_string());
  const std::string_view word = std::string_view(text).substr(0, text.find_first_of(" :"));
  constexpr std::array<std::string_view, 8> kWords{"total", "totals", "subtotal", "grand",
                                                   "sum",   "summe",  "gesamt",   "totale"};
  return std::ranges::find(kWords, word) != kWords.end();
}

long double approximately(const Value& cell) {
  return cell.is_numeric()
             ? static_cast<long double>(cell.as_number().numerator()) / cell.as_number().denominator()
             : 0;
}

class TableReader {
 public:
  TableReader(const Sheet& sheet, const std::string& file) : sheet_(&sheet), file_(file) {
    const std::size_t header = find_header(sheet, file);
    header_ = sheet.rows()[header];
    rows_ = std::span(sheet.rows()).subspan(header + 1);
    check_item_count(Wide{header_.extent} * rows_.size());
  }

  Value read() {
    check_header_is_no_data();
    for (const Row& row : rows_) check_not_too_long(row);
    const Value names = read_header();
    for (const Row& row : rows_) check_not_too_short(row);
    std::vector<std::vector<Value>> cells(rows_.size());
    for (std::vector<Value>& row : cells) row.reserve(columns_.size());
    for (const Column& column : columns_) add_column(column, cells);
    check_last_row_is_no_total(cells);
    std::vector<Value> records;
    records.reserve(rows_.size());
    for (std::vector<Value>& row : cells)
      records.push_back(Value::map(names, Value::list(std::move(row)), /*loose=*/true));
    return Value::list(std::move(records));
  }

 private:
  [[nodiscard]] Place place(const Row& row, std::size_t column) const {
    return {file_, row.line, static_cast<std::uint32_t>(column + 1)};
  }

  // A table of numbers without a header would lose its first row. Numbers that count up, as years do, are
  // names.
  void check_header_is_no_data() const {
    std::optional<Number> before;
    bool counts_up = header_.extent > 1;
    for (std::size_t index = 0; index < header_.extent; ++index) {
      const std::string_view name = sheet_->cell(header_, index);
      if (!is_cell_number(name)) return;
      const std::optional<Number> number = cell_number(name, '.');
      counts_up = counts_up && number && number->is_integer() &&
                  (!before || Wide{before->numerator()} + 1 == number->numerator());
      before = number;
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
    const auto first_lacking = std::ranges::lower_bound(columns_, row.width, {}, &Column::index);
    const bool all_optional = std::all_of(first_lacking, columns_.end(), [&](const Column& column) {
      return 2 * column.empty_cells >= rows_.size() && (column.empty_cells > 1 || !column.has_numbers);
    });
    if (all_optional) return;
    throw Error(place(row, row.width),
                fmt::format("this row has {} cell{}, but the header on line {} names {}", row.width,
                            row.width == 1 ? "" : "s", header_.line, header_.extent),
                fmt::format("write a '{}' for each empty cell, or remove the line if it is a note",
                            sheet_->delimiter()));
  }

  Value read_header() {
    std::vector<Value> names;
    std::unordered_set<std::string_view> seen;
    for (std::size_t index = 0; index < header_.extent; ++index) {
      const std::string_view name = sheet_->cell(header_, index);
      const Column column = survey(index);
      if (name.empty() && column.first_filled == nullptr) continue;
      if (name.empty() && !names.empty()) {
        throw Error(place(header_, index), fmt::format("column {} has values but no name", index + 1));
      }
      if (!seen.insert(name).second)
        throw Error(place(header_, index), fmt::format("two columns are named \"{}\"", name));
      names.push_back(Value::string(name));
      columns_.push_back(column);
      some_need_point_ = some_need_point_ || (column.fits_point && !column.fits_comma);
      some_need_comma_ = some_need_comma_ || (column.fits_comma && !column.fits_point);
    }
    return Value::list(std::move(names));
  }

  [[nodiscard]] Column survey(std::size_t index) const {
    Column column{.index = index};
    for (const Row& row : rows_) {
      const std::string_view text = sheet_->cell(row, index);
      column.empty_cells += text.empty() ? 1 : 0;
      if (text.empty() || (column.stray != nullptr && column.has_numbers)) continue;
      if (column.first_filled == nullptr) column.first_filled = &row;
      const auto with_point = cell_number(text, '.');
      const bool has_mark = std::ranges::any_of(text, [](char byte) { return byte == '.' || byte == ','; });
      const auto with_comma = has_mark ? cell_number(text, ',') : with_point;
      const std::string_view currency = currency_of(text);
      if (column.currency.empty()) column.currency = currency;
      const bool is_same_unit = currency.empty() || currency == column.currency;
      column.fits_point = column.fits_point && with_point && is_same_unit;
      column.fits_comma = column.fits_comma && with_comma && is_same_unit;
      column.has_numbers = column.has_numbers || with_point || with_comma;
      if (column.ambiguous == nullptr && with_point != with_comma) column.ambiguous = &row;
      if (column.stray == nullptr && !column.is_numeric()) column.stray = &row;
    }
    return column;
  }

  [[nodiscard]] char decimal_mark(const Column& column) const {
    if (!column.fits_point) return ',';
    if (!column.fits_comma || column.ambiguous == nullptr) return '.';
    if (some_need_point_ != some_need_comma_) return some_need_point_ ? '.' : ',';
    // Semicolons are what spreadsheets write where the comma is the decimal mark.
    const char usual = sheet_->delimiter() == ';' ? ',' : '.';
    const std::string_view text = sheet_->cell(*column.ambiguous, column.index);
    if (text.starts_with('$') || text.starts_with("£")) return '.';
    if (text.find(usual) != std::string_view::npos) return usual;
    throw Error(place(*column.ambiguous, column.index),
                fmt::format("{} could mean {} or {}", text, cell_number(text, '.')->text(),
                            cell_number(text, ',')->text()),
                "write it without a thousands separator, or with another number of decimals");
  }

  void add_column(const Column& column, std::span<std::vector<Value>> cells) const {
    const char mark = column.is_numeric() ? decimal_mark(column) : '.';
    const std::optional<Place> cause = stray_cause(column);
    std::unordered_map<std::string_view, Value> strays;
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      const std::string_view text = sheet_->cell(rows_[at], column.index);
      Value& value = cells[at].emplace_back();
      if (text.empty()) continue;
      if (column.is_numeric()) {
        value = Value::number(*cell_number(text, mark));
      } else if (cause) {
        Value& shared = strays[text];
        if (shared.is(Kind::None)) shared = Value::stray_string(std::string(text), *cause);
        value = shared;
      } else {
        value = Value::string(text);
      }
    }
  }

  // A spreadsheet's total would pass for one more item, and nothing in the answer would show it.
  void check_last_row_is_no_total(std::span<const std::vector<Value>> cells) const {
    if (cells.size() < 2 || std::ranges::none_of(cells.back(), says_total)) return;
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      if (!cells.back()[at].is_numeric()) continue;
      long double sum = 0;
      for (const std::vector<Value>& row : cells.first(cells.size() - 1)) sum += approximately(row[at]);
      // Cells are often saved rounded.
      constexpr long double kTolerance = 0.01L;
      if (std::abs(sum - approximately(cells.back()[at])) > kTolerance * std::abs(sum)) continue;
      throw Error(Place{file_, rows_.back().line}, "this row is the total of those above it",
                  "remove it, or give it another label if it is meant as data");
    }
  }

  // For a column of text that someone may have meant as numbers, the cell that makes it text.
  [[nodiscard]] std::optional<Place> stray_cause(const Column& column) const {
    if (column.is_numeric()) return std::nullopt;
    const std::string_view text = sheet_->cell(*column.stray, column.index);
    const bool is_amount = std::ranges::any_of(text, is_ascii_digit) && !is_ascii_letter(text[0]);
    if (!column.has_numbers && !is_amount) return std::nullopt;
    Place cause = place(*column.stray, column.index);
    cause.source_line = text;
    return cause;
  }

  const Sheet* sheet_;
  std::string file_;
  Row header_;
  std::span<const Row> rows_;
  std::vector<Column> columns_;
  bool some_need_point_ = false;
  bool some_need_comma_ = false;
};

// Some programs name the delimiter on a first line, as in "sep=;". The line's end stays, to keep the numbers.
char take_delimiter(std::string_view& text) {
  constexpr std::string_view kStart = "sep=";
  if (!text.starts_with(kStart) || text.find('\n') != kStart.size() + 1) return find_delimiter(text);
  const char delimiter = text[kStart.size()];
  text.remove_prefix(kStart.size() + 1);
  return delimiter;
}

}  // namespace

Value parse_table(std::string_view text, const std::string& file) {
  const char delimiter = take_delimiter(text);
  const Sheet sheet(text, delimiter);
  if (const auto line = sheet.bad_quote_line()) {
    throw Error(Place{file, *line},
                "a cell in this row opens a double quote and does not close it at its end",
                "inside a quoted cell, write a double quote twice");
  }
  if (sheet.rows().empty()) throw Error(Place{file}, "this table is empty: it has no header");
  return TableReader(sheet, file).read();
}

}  // namespace btlang
