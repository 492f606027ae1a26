#include "lang/data/puzzle_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/data/characters.hpp"
#include "lang/data/puzzle_marks.hpp"

namespace btlang {
namespace {

using Kind = PuzzleLine::Kind;
using Marks = std::span<const Mark>;

constexpr std::string_view kDelimiters = ",;\t";  // Those of spreadsheets.

std::size_t count_cells(Marks marks) {
  return static_cast<std::size_t>(std::ranges::count_if(marks, &Mark::is_cell));
}

bool has(Marks marks, Mark::Kind kind) { return std::ranges::find(marks, kind, &Mark::kind) != marks.end(); }

// The pieces between words, punctuation and the separators of the kinds in `gaps`.
std::vector<Marks> split(Marks marks, std::uint8_t gaps) {
  std::vector<Marks> pieces;
  bool open = false;
  for (const Mark& mark : marks) {
    if (mark.kind == Mark::Kind::Word || mark.kind == Mark::Kind::Punctuation) {
      open = false;
    } else if (open && (mark.gap & gaps) == 0) {
      pieces.back() = {pieces.back().data(), pieces.back().size() + 1};
    } else {
      pieces.emplace_back(&mark, 1);
      open = true;
    }
  }
  return pieces;
}

std::size_t field_count(std::string_view text, char delimiter) {
  return static_cast<std::size_t>(std::ranges::count(text, delimiter)) + 1;
}

// The quick way, for a row of one-byte cells with only spaces and bars between them.
std::optional<PuzzleLine> plain_row(const PuzzleFormat& format, std::string_view text) {
  if (!format.runs_together() || format.row_count() < 2) return std::nullopt;
  PuzzleLine line{.kind = Kind::Row};
  line.cells.resize(format.row_length());
  std::size_t count = 0;
  for (const char byte : text) {
    if (format.is_cell_byte(byte) && count < line.cells.size()) {
      line.cells[count++] = format.value_of_byte(byte);
    } else if (format.is_cell_byte(byte) || (byte != ' ' && byte != '|')) {
      return std::nullopt;
    }
  }
  return count == line.cells.size() ? std::optional(std::move(line)) : std::nullopt;
}

// A data frame with empty cells saves 5 as 5.0, which would be a clue and two blanks. Gives such a line with
// spaces in place of each ".0".
std::optional<std::string> without_point_zero(const PuzzleFormat& format, std::string_view text) {
  if (format.longest_spelling() > 0 || text.find(".0") == std::string_view::npos) return std::nullopt;
  const auto* const delimiter = std::ranges::find_if(kDelimiters, [&](char each) {
    const std::size_t fields = field_count(text, each);
    return fields > 1 && (fields == format.row_length() || fields == format.size());
  });
  if (delimiter == kDelimiters.end()) return std::nullopt;
  std::string plain(text);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(*delimiter, start), text.size());
    const std::string_view field = without_outer_spaces(text.substr(start, end - start));
    const std::size_t point = field.find_first_not_of("-0123456789");
    if (point == 0 || point == std::string_view::npos || field.substr(point) != ".0") continue;
    plain.replace(static_cast<std::size_t>(field.data() - text.data()) + point, 2, "  ");
  }
  return plain;
}

class Classifier {
 public:
  Classifier(const PuzzleFormat& format, std::string_view text)
      : format_(&format), text_(text), all_marks_(marks_of(format, text)) {}

  PuzzleLine classify() {
    if (const Marks puzzle = first_puzzle(); !puzzle.empty()) return puzzle_unless_second(puzzle);
    if (auto line = spreadsheet_line()) return *line;
    const Marks marks = without_label();
    if (marks.size() == format_->row_length() && count_cells(marks) == marks.size())
      return cells(Kind::Row, marks);
    if (is_rule(marks) || is_ornament(marks))
      return {.kind = Kind::Rule, .damage = rule_note(*format_, marks)};
    return has(marks, Mark::Kind::Word) ? titled_line(marks) : damaged(marks);
  }

 private:
  // The first field with a puzzle's number of cells, whichever separator sets fields off.
  [[nodiscard]] Marks first_puzzle() const {
    Marks first;
    if (all_marks_.size() < format_->size()) return first;
    for (const std::uint8_t gaps : {Gap::kAny, Gap::kTab, Gap::kSemicolon, Gap::kComma, Gap::kQuote,
                                    Gap::kSpace, Gap::kBar, Gap::kBracket, std::uint8_t{0}}) {
      for (const Marks piece : split(all_marks_, gaps)) {
        if (piece.size() == format_->size() && count_cells(piece) == piece.size() &&
            (first.empty() || piece.data() < first.data())) {
          first = piece;
        }
      }
    }
    return first;
  }

  // A damaged puzzle must not be passed over for the solution that stands beside it.
  [[nodiscard]] PuzzleLine puzzle_unless_second(Marks puzzle) const {
    const Marks before(all_marks_.data(), puzzle.data());
    const std::size_t suspicious = cells_that_make_a_puzzle(format_->size(), has(puzzle, Mark::Kind::Blank));
    std::size_t cells_before = 0;
    Marks longest;
    for (const Marks piece : split(before, 0)) {
      if (4 * count_cells(piece) >= 3 * piece.size() || has(piece, Mark::Kind::Blank))
        cells_before += count_cells(piece);
      if (piece.size() > longest.size()) longest = piece;
    }
    if (cells_before < suspicious) return cells(Kind::Puzzle, puzzle);
    PuzzleLine line = damaged(longest);
    line.kind = Kind::DamagedPuzzle;
    return line;
  }

  // A row or a puzzle in which an empty field is a blank.
  [[nodiscard]] std::optional<PuzzleLine> spreadsheet_line() const {
    // With blanks written out, an empty field is a lost cell.
    if (has(all_marks_, Mark::Kind::Blank)) return std::nullopt;
    for (const char delimiter : kDelimiters) {
      const std::size_t fields = field_count(text_, delimiter);
      if (fields == 1 || (fields != format_->row_length() && fields != format_->size())) continue;
      if (all_marks_.size() >= fields || count_cells(all_marks_) != all_marks_.size()) continue;
      if (text_.find_first_of("[({") != std::string_view::npos) continue;
      PuzzleLine line{.kind = fields == format_->size() ? Kind::Puzzle : Kind::Row, .has_empty_fields = true};
      line.cells.resize(fields);
      const char* scanned = text_.data();
      std::size_t field = 0;
      for (const Mark& mark : all_marks_) {
        field += static_cast<std::size_t>(std::count(scanned, mark.text.data(), delimiter));
        scanned = mark.text.end();
        if (line.cells[field]) return std::nullopt;
        line.cells[field] = mark.value;
      }
      if (all_marks_.empty() && line.kind == Kind::Puzzle) return std::nullopt;
      return line;
    }
    return std::nullopt;
  }

  // Drops what a program puts around a row: `grid = [[` before it, and a comment after it.
  [[nodiscard]] Marks without_label() const {
    Marks marks = all_marks_;
    const auto comment = std::ranges::find_if(marks, [&](const Mark& mark) {
      return mark.gap != 0 && !mark.is_cell() && is_comment(*format_, {mark.text.data(), text_.end()});
    });
    marks = {marks.begin(), comment};
    for (std::size_t size = marks.size(); size > 1; --size) {
      const Mark& last = marks[size - 2];
      const bool opens = (marks[size - 1].gap & (Gap::kBracket | Gap::kQuote)) != 0;
      if (opens && (last.text == "=" || last.text == ":" || last.kind == Mark::Kind::Word))
        return marks.subspan(size - 1);
    }
    return marks;
  }

  // No cells at all, or a line of stars or underscores.
  static bool is_ornament(Marks marks) {
    const auto only = [&](char symbol) {
      return std::ranges::all_of(
          marks, [&](const Mark& mark) { return mark.kind != Mark::Kind::Value && mark.text[0] == symbol; });
    };
    return (count_cells(marks) == 0 && !has(marks, Mark::Kind::Word)) || only('*') || only('_');
  }

  // A line with words is a title, unless it also holds much of a puzzle or most of a row.
  [[nodiscard]] PuzzleLine titled_line(Marks marks) const {
    const std::size_t row = format_->row_length();
    const std::size_t size = format_->size();
    for (const Marks field : split(marks, Gap::kAny)) {
      if (2 * count_cells(field) > field.size() && field.size() >= std::min(2 * row + 2, size - size / 4)) {
        return damaged(field);
      }
    }
    const std::size_t cells = count_cells(marks);
    if (4 * cells < 3 * size && (cells + 2 < row || 3 * cells < 2 * marks.size())) return {Kind::Text};
    PuzzleLine line = damaged(marks);
    line.has_words = true;
    return line;
  }

  [[nodiscard]] PuzzleLine damaged(Marks marks) const {
    const std::size_t size = format_->size();
    const bool is_row = format_->row_count() > 1 && marks.size() <= 2 * format_->row_length() + 1 &&
                        4 * marks.size() < 3 * size;
    if (!is_row) marks = likeliest_field(marks);
    const std::string_view bare = without_outer_spaces(text_);
    constexpr std::size_t kLongestNumber = 10;
    PuzzleLine line{.kind = is_row ? Kind::DamagedRow : Kind::DamagedPuzzle,
                    .column = column_of(marks[0].text, text_),
                    .is_number = bare.size() <= kLongestNumber && bare[0] != '0' &&
                                 bare.find_first_not_of("0123456789-/") == std::string_view::npos};
    if (const auto stray = std::ranges::find_if_not(marks, &Mark::is_cell); stray != marks.end()) {
      line.damage = stray_message(*format_, *stray);
      line.column = column_of(stray->text, text_);
    } else {
      const std::size_t count = is_row ? cells_in_row(marks) : marks.size();
      line.damage = fmt::format("this {} has {} cell{} instead of {}", is_row ? "row" : "puzzle", count,
                                count == 1 ? "" : "s", is_row ? format_->row_length() : size);
    }
    return line;
  }

  // Where no blank is written out, empty fields count too.
  [[nodiscard]] std::size_t cells_in_row(Marks marks) const {
    for (const char delimiter : kDelimiters) {
      const std::size_t fields = field_count(text_, delimiter);
      if (fields > marks.size() && fields != format_->row_length() && !has(marks, Mark::Kind::Blank))
        return fields;
    }
    return marks.size();
  }

  // The damaged puzzle without the ids and ratings beside it, where it stands out.
  [[nodiscard]] Marks likeliest_field(Marks marks) const {
    for (auto start = marks.begin(); start != marks.end();) {
      const auto end = std::find_if(start + 1, marks.end(), [](const Mark& mark) { return mark.gap != 0; });
      if (2 * static_cast<std::size_t>(end - start) > format_->size()) return {start, end};
      start = end;
    }
    return marks;
  }

  [[nodiscard]] PuzzleLine cells(Kind kind, Marks marks) const {
    PuzzleLine line{.kind = kind, .offset = static_cast<std::size_t>(marks[0].text.data() - text_.data())};
    line.cells.reserve(marks.size());
    for (const Mark& mark : marks) {
      line.cells.push_back(mark.kind == Mark::Kind::Value ? std::optional(mark.value) : std::nullopt);
    }
    return line;
  }

  const PuzzleFormat* format_;
  std::string_view text_;
  std::vector<Mark> all_marks_;
};

}  // namespace

PuzzleLine classify_line(const PuzzleFormat& format, std::string_view text) {
  const bool spaces_are_cells = format.is_cell_byte(' ') || text.find('\t') != std::string_view::npos;
  if (text.empty() || (!spaces_are_cells && without_outer_spaces(text).empty())) return {Kind::Empty};
  if (is_comment(format, text)) return {Kind::Text};
  if (auto row = plain_row(format, text)) return std::move(*row);
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(' ') + 1);
  const bool is_closed = !trimmed.empty() && kDelimiters.find(trimmed.back()) != std::string_view::npos &&
                         !format.value_of(trimmed.substr(trimmed.size() - 1)) && format.row_count() > 1 &&
                         field_count(trimmed, trimmed.back()) == format.row_length() + 1;
  if (is_closed) text = trimmed.substr(0, trimmed.size() - 1);
  const std::optional<std::string> plain = without_point_zero(format, text);
  PuzzleLine line = Classifier(format, plain ? *plain : text).classify();
  line.has_closing_delimiter = is_closed;
  return line;
}

}  // namespace btlang
