#include "lang/data/puzzle_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/data/puzzle_reader.hpp"

namespace btlang {
namespace {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

struct CellLine {
  std::uint64_t number = 0;
  std::string_view text;
  std::vector<Mark> cells;
};

std::vector<CellLine> cell_lines(const PuzzleFormat& format, std::string_view text) {
  std::vector<CellLine> lines;
  std::uint64_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    std::vector<Mark> marks = marks_of(format, line);
    if (marks.empty() || is_rule(marks)) continue;
    const auto stray = std::ranges::find_if(marks, [](const Mark& mark) { return !mark.is_cell(); });
    if (stray != marks.end()) {
      // All of a word counts as stray, so look for the character that is to blame.
      const auto blamed = std::find_if(stray, marks.end(), [&](const Mark& mark) {
        return !mark.is_cell() && !(mark.text.size() == 1 && format.is_cell_byte(mark.text[0]));
      });
      throw PuzzleError{stray_message(format, *blamed), number, column_of(blamed->text, line)};
    }
    lines.push_back({number, line, std::move(marks)});
  }
  return lines;
}

void check_shape(const PuzzleFormat& format, std::span<const CellLine> lines) {
  std::size_t total = 0;
  for (const CellLine& line : lines) total += line.cells.size();
  // A short row and a long one must not make up for each other.
  if (lines.size() == format.row_count() && lines.size() > 1) {
    for (const CellLine& line : lines) {
      if (line.cells.size() == format.row_length()) continue;
      throw PuzzleError{
          fmt::format("this row has {} cells instead of {}", line.cells.size(), format.row_length()),
          line.number, column_of(line.cells[0].text, line.text)};
    }
  }
  if (total == format.size()) return;
  const auto uneven = std::ranges::find_if(
      lines, [&](const CellLine& line) { return line.cells.size() % format.row_length() != 0; });
  throw PuzzleError{fmt::format("this puzzle has {} cells instead of {}", total, format.size()),
                    uneven != lines.end() ? uneven->number : 1};
}

std::vector<Clue> clues_of(const PuzzleFormat& format, std::span<const CellLine> lines) {
  check_shape(format, lines);
  std::vector<Clue> clues;
  std::size_t at = 0;
  for (const CellLine& line : lines) {
    for (const Mark& cell : line.cells) {
      if (cell.kind == Mark::Kind::Value) {
        if (!format.allows(at, cell.value)) {
          throw PuzzleError{misplaced_message(format, cell.value), line.number,
                            column_of(cell.text, line.text)};
        }
        clues.push_back({format.variable(at), cell.value});
      }
      ++at;
    }
  }
  return clues;
}

// A puzzle that is wrapped evenly, such as a band on each line.
std::optional<std::vector<Clue>> read_wrapped(const PuzzleFormat& format, std::string_view text) {
  try {
    const std::vector<CellLine> lines = cell_lines(format, text);
    if (std::ranges::any_of(
            lines, [&](const CellLine& line) { return line.cells.size() != lines[0].cells.size(); })) {
      return std::nullopt;
    }
    return clues_of(format, lines);
  } catch (const PuzzleError&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Clue> read_given_text(const PuzzleFormat& format, std::string_view text) {
  const std::vector<CellLine> lines = cell_lines(format, text);
  try {
    return clues_of(format, lines);
  } catch (PuzzleError& error) {
    std::string note;
    for (const std::string_view line : lines_of(text))
      note = std::max(note, rule_note(format, marks_of(format, line)));
    if (lines.size() < format.row_count()) error.message += note;
    throw;
  }
}

std::vector<Clue> read_given_file(const PuzzleFormat& format, std::string_view text) {
  if (auto clues = read_wrapped(format, text)) return *clues;
  PuzzleReader reader(format);
  PuzzleBatch batch;
  for (const std::string_view line : lines_of(text)) reader.read_line(line, batch);
  reader.finish(batch);
  const auto entries = batch.entries();
  if (entries.empty()) throw PuzzleError{"this file holds no puzzle", 1};
  for (const PuzzleBatch::Entry& entry : entries) {
    if (entry.error) throw PuzzleError(*entry.error);
  }
  if (entries.size() > 1) {
    throw PuzzleError{fmt::format("this file holds {} puzzles; use --each to solve them all", entries.size()),
                      entries[1].line};
  }
  return {batch.clues(entries[0]).begin(), batch.clues(entries[0]).end()};
}

}  // namespace btlang
