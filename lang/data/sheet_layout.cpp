#include "lang/data/sheet_layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "lang/data/cell_number.hpp"
#include "lang/error.hpp"

namespace btlang {
namespace {

using Row = Sheet::Row;

constexpr std::size_t kRowsLookedAt = 200;
constexpr std::size_t kMostTitleRows = 20;

bool has_number(const Sheet& sheet, const Row& row) {
  for (std::size_t column = 0; column < row.extent; ++column) {
    if (is_cell_number(sheet.cell(row, column))) return true;
  }
  return false;
}

// How many rows agree on a width of two or more.
std::size_t agreement(const Sheet& sheet) {
  std::map<std::uint32_t, std::size_t> rows_by_width;
  std::size_t most = 0;
  for (const Row& row : sheet.rows()) {
    if (row.width > 1) most = std::max(most, ++rows_by_width[row.width]);
  }
  return most;
}

// One column of numbers with decimal commas must not be taken for two columns under a title.
bool is_one_column_of_numbers(std::string_view text) {
  const Sheet sheet(text, Sheet::kNoDelimiter, kRowsLookedAt);
  const auto is_number = [&](const Row& row) { return has_number(sheet, row); };
  const auto first = std::ranges::find_if(sheet.rows(), is_number);
  return first != sheet.rows().begin() && first != sheet.rows().end() &&
         sheet.cell(first[-1], 0).find_first_of(",;\t") == std::string_view::npos &&
         std::all_of(first, sheet.rows().end(), is_number);
}

std::size_t header_of_one_column(const Sheet& sheet, const std::string& file) {
  const std::span<const Row> rows = sheet.rows();
  const auto first_gap = std::ranges::find_if(rows.subspan(1), &Row::after_empty_row);
  const auto above = static_cast<std::size_t>(first_gap - rows.begin());
  if (above > 2 || above + 1 >= rows.size() || has_number(sheet, *first_gap)) return 0;
  if (has_number(sheet, first_gap[1])) return above;
  if (above > 1 || std::ranges::any_of(rows.subspan(above + 1), &Row::after_empty_row)) return 0;
  throw Error(Place{file, rows[0].line}, "this line could be a title or the header of the table's one column",
              "remove the empty row below it, and the line too if it is a title");
}

}  // namespace

char find_delimiter(std::string_view text) {
  if (is_one_column_of_numbers(text)) return Sheet::kNoDelimiter;
  char best = ',';
  std::size_t best_agreement = 0;
  // On a tie the comma loses, because it is also written inside cells.
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const Sheet sheet(text, delimiter, kRowsLookedAt);
    const std::size_t rows = agreement(sheet);
    if (rows > best_agreement && (delimiter == ',' || 3 * rows > sheet.rows().size())) {
      best = delimiter;
      best_agreement = rows;
    }
  }
  return best;
}

std::size_t find_header(const Sheet& sheet, const std::string& file) {
  const auto rows = std::span(sheet.rows()).first(std::min(sheet.rows().size(), kRowsLookedAt));
  const auto is_wide = [](const Row& row) { return row.filled > 1; };
  auto header = std::ranges::find_if(rows, is_wide);
  if (header == rows.end()) return header_of_one_column(sheet, file);
  // The header of a matrix leaves its corner empty.
  if (header != rows.begin() && header[-1].extent == 2 && header->extent == 2)
    return header - rows.begin() - 1;
  // Below titles stands a table, not one column with a stray delimiter.
  const auto below = std::span(header + 1, rows.end());
  const auto narrow = static_cast<std::size_t>(std::ranges::count(below, 1U, &Row::width));
  if (2 * narrow >= below.size() && header != rows.begin() && !header->after_empty_row) return 0;
  // A title may have several cells, though fewer than a header that is set off or stands above numbers.
  for (auto next = header + 1;
       next + 1 < rows.end() && next < rows.begin() + std::min(kMostTitleRows, rows.size()); ++next) {
    if (next->extent <= header->extent) continue;
    const bool names_numbers = !has_number(sheet, *next) && has_number(sheet, next[1]);
    const bool is_set_off =
        next->after_empty_row && next[1].width >= next->extent && next[1].extent > header->extent;
    if (names_numbers || is_set_off) header = next;
    break;
  }
  return static_cast<std::size_t>(header - rows.begin());
}

}  // namespace btlang
