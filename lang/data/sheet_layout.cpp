#include "lang/data/sheet_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "lang/data/cell_number.hpp"
#include "lang/data/characters.hpp"
#include "lang/error.hpp"

namespace btlang {
namespace {

using Row = Sheet::Row;

constexpr std::string_view kDelimiters = ",;\t|";
constexpr std::size_t kRowsLookedAt = 200;
constexpr std::size_t kMostTitleRows = 20;

bool has_number(const Sheet& sheet, const Row& row) {
  for (std::size_t column = 0; column < row.extent; ++column) {
    if (is_cell_number(sheet.cell(row, column))) return true;
  }
  return false;
}

struct Line {
  std::uint32_t number = 0;
  std::array<std::size_t, kDelimiters.size()> counts{};  // Outside quotes.
};

// Empty lines are left out. A later line that is one number, such as 2,5, holds no delimiter.
std::vector<Line> first_lines(std::string_view text) {
  std::vector<Line> lines;
  for (std::uint32_t number = 1; !text.empty() && lines.size() < kRowsLookedAt; ++number) {
    Line line{number};
    std::size_t end = 0;
    for (bool quoted = false, starts_cell = true; end < text.size() && (quoted || text[end] != '\n'); ++end) {
      const char byte = text[end];
      const std::size_t delimiter = kDelimiters.find(byte);
      if (byte == '"' && (quoted || starts_cell)) quoted = !quoted;
      if (byte == '\n') ++number;
      if (!quoted && delimiter != std::string_view::npos) ++line.counts[delimiter];
      if (byte != ' ') starts_cell = delimiter != std::string_view::npos || (byte == '"' && starts_cell);
      if (quoted) starts_cell = true;  // So a doubled quote opens the cell again.
    }
    const std::string_view content = without_padding(text.substr(0, end));
    if (!lines.empty() && is_cell_number(content)) line.counts = {};
    if (!content.empty()) lines.push_back(line);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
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

// The header is the first line that shares a delimiter with the next, and with a third of all. If it has
// several, the one that gives more rows the header's width wins.
char take_delimiter(std::string_view& text, const std::string& file) {
  if (constexpr std::string_view kStart = "sep=";
      text.starts_with(kStart) && text.find('\n') == kStart.size() + 1) {
    const char delimiter = text[kStart.size()];
    text.remove_prefix(kStart.size() + 1);  // The line's end stays, to keep the numbers.
    return delimiter;
  }
  if (ascii_lower_case(file).ends_with(".tsv")) return '\t';
  const std::vector<Line> lines = first_lines(text);
  const auto holding = [&](std::size_t kind) {
    return std::ranges::count_if(lines, [&](const Line& line) { return line.counts[kind] > 0; });
  };
  for (auto header = lines.begin(); header != lines.end(); ++header) {
    const Line& next = header + 1 == lines.end() ? *header : header[1];
    std::vector<std::pair<std::ptrdiff_t, char>> fits;
    for (std::size_t kind = 0; kind < kDelimiters.size(); ++kind) {
      if (header->counts[kind] == 0 || next.counts[kind] == 0 || 3 * holding(kind) <= std::ssize(lines))
        continue;
      const auto is_as_wide = [&](const Line& line) { return line.counts[kind] == header->counts[kind]; };
      fits.emplace_back(std::count_if(header, lines.end(), is_as_wide), kDelimiters[kind]);
    }
    std::ranges::sort(fits, std::greater());
    if (fits.size() > 1 && fits[0].first == fits[1].first) {
      throw Error(
          Place{file, header->number},
          fmt::format("the cells of this table could be divided by '{}' or by '{}'", fits[0].second,
                      fits[1].second),
          "name the delimiter on a first line, as in `sep=;`, or put the header's names in double quotes");
    }
    if (!fits.empty()) return fits[0].second;
  }
  return holding(0) > 0 ? ',' : Sheet::kNoDelimiter;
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
  // Only numbers below its names tell a header under a bare title from the first cell of a single column.
  if (header != rows.begin() && header[-1].width == 1 && !header->after_empty_row &&
      (is_cell_number(sheet.cell(*header, 0)) ||
       std::ranges::none_of(below, [&](const Row& row) { return has_number(sheet, row); }))) {
    throw Error(
        Place{file, header[-1].line}, "this line could be a title, or the header of a table with one column",
        fmt::format("put an empty row below a title, or double quotes around each cell that holds '{}'",
                    sheet.delimiter()));
  }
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
