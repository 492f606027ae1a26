#include "lang/data/table_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "lang/data/cell_number.hpp"
#include "lang/data/characters.hpp"
#include "lang/error.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/printing.hpp"

namespace btlang {

TableColumn::TableColumn(const Sheet& sheet, std::span<const Row> rows, std::size_t index, bool is_text)
    : sheet_(&sheet),
      rows_(rows),
      index_(index),
      fits_bool_(!is_text),
      fits_point_(!is_text),
      fits_comma_(!is_text) {
  bool has_unitless = false;
  for (const Row& row : rows) {
    poll_stop_at(row.line);
    const std::string_view text = cell(row);
    empty_cells_ += text.empty() ? 1 : 0;
    if (text.empty() || is_text || (stray_ != nullptr && has_numbers_)) continue;
    fits_bool_ = fits_bool_ && (ascii_lower_case(text) == "true" || ascii_lower_case(text) == "false");
    const bool is_digits = std::ranges::all_of(text, is_ascii_digit);
    has_only_digits_ = has_only_digits_ && is_digits;
    const auto with_point = cell_number(text, '.');
    const auto with_comma = is_digits ? with_point : cell_number(text, ',');
    const auto& number = with_point ? with_point : with_comma;
    if (number && unit_.empty()) unit_ = number->unit;
    // A price may lack its sign, but 25 beside 50% could be a quarter or 25 times the whole.
    has_unitless = has_unitless || (number && number->unit.empty() && number->value != Value::integer(0));
    const bool is_same_unit =
        number && (number->unit.empty() || number->unit == unit_) && !(has_unitless && unit_ == "%");
    fits_point_ = fits_point_ && with_point && is_same_unit;
    fits_comma_ = fits_comma_ && with_comma && is_same_unit;
    has_numbers_ = has_numbers_ || (number && !number->is_bare_aside);
    if (ambiguous_ == nullptr && with_point && with_comma && with_point->value != with_comma->value)
      ambiguous_ = &row;
    if (stray_ == nullptr && !fits_point_ && !fits_comma_) stray_ = &row;
  }
  if (!has_numbers_) fits_point_ = fits_comma_ = false;
}

// A column's own cells and currency decide first. Other columns may only confirm what the delimiter suggests,
// since their "1,2" may be a list.
char TableColumn::decimal_mark(std::span<const TableColumn> table, const std::string& file) const {
  if (!fits_point_) return ',';
  if (!fits_comma_ || ambiguous_ == nullptr) return '.';
  const std::string_view text = cell(*ambiguous_);
  const char written = text[text.find_first_of(".,")];
  // Semicolons are what spreadsheets write where the comma is the decimal mark.
  const char usual = sheet_->delimiter() == ';' ? ',' : '.';
  const char of_currency = unit_.empty() || unit_ == "%" ? '\0' : unit_ == "€" ? ',' : '.';
  if (of_currency == usual || (of_currency == '.' && written == ',')) return of_currency;
  const auto some_need = [&](char mark) {
    return std::ranges::any_of(table, [&](const TableColumn& other) { return other.needs(mark); });
  };
  if (!some_need(usual == '.' ? ',' : '.') && (written == usual ? of_currency == '\0' : some_need(usual)))
    return usual;
  throw Error(place(*ambiguous_, file),
              fmt::format("{} could mean {} or {}", text, to_text(cell_number(text, '.')->value),
                          to_text(cell_number(text, ',')->value)),
              "write it without a thousands separator, or with another number of decimals");
}

// 1.1 and 1.10 may be one price or two ids. Only their use can tell.
void TableColumn::mark_numbers_spelt_twice(std::span<Value> numbers) const {
  DistinctValues distinct;
  std::vector<std::pair<const Row*, const Row*>> spellings;  // The first, and the first that differs from it.
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    const std::size_t position = distinct.add(numbers[at]);
    if (position == spellings.size()) spellings.emplace_back(&rows_[at], nullptr);
    auto& [first, second] = spellings[position];
    if (second == nullptr && cell(*first) != cell(rows_[at])) second = &rows_[at];
  }
  if (std::ranges::none_of(spellings, [](const auto& both) { return both.second != nullptr; })) return;
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    const auto [first, second] = spellings[distinct.add(numbers[at])];
    if (second != nullptr)
      numbers[at] = Value::spelt_twice(numbers[at], (cell(*first) == cell(rows_[at]) ? second : first)->line);
  }
}

std::vector<Value> TableColumn::values(std::span<const TableColumn> table, const std::string& file) const {
  const bool is_numeric = fits_point_ || fits_comma_;
  const char mark = is_numeric ? decimal_mark(table, file) : '.';
  // Text that someone may have meant as numbers remembers the cell that makes it text.
  const std::string_view stray = stray_ == nullptr ? "" : cell(*stray_);
  const bool has_cause =
      !stray.empty() &&
      (has_numbers_ || (std::ranges::any_of(stray, is_ascii_digit) && !is_ascii_letter(stray[0])));
  std::unordered_map<std::string_view, Value> strays;
  std::vector<Value> values;
  values.reserve(rows_.size());
  for (const Row& row : rows_) {
    poll_stop_at(values.size());
    const std::string_view text = cell(row);
    if (has_cause && !strays.contains(text)) {
      Place cause = place(*stray_, file);
      cause.source_line = stray;
      strays[text] = Value::stray_string(std::string(text), std::move(cause));
    }
    values.push_back(text.empty() ? Value()
                     : is_numeric ? cell_number(text, mark)->value
                     : fits_bool_ ? Value::boolean(text[0] == 't' || text[0] == 'T')
                     : has_cause  ? strays[text]
                                  : Value::string(text));
  }
  if (is_numeric && !has_only_digits_) mark_numbers_spelt_twice(values);
  return values;
}

}  // namespace btlang
