// What one line of a puzzle file is, judged by itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/data/puzzle_format.hpp"

namespace btlang {

struct PuzzleLine {
  enum class Kind : std::uint8_t {
    Empty,
    Rule,
    Text,  // A title, a header or a comment.
    Row,
    DamagedRow,
    Puzzle,
    DamagedPuzzle,
  };

  Kind kind = Kind::Empty;
  std::vector<std::optional<Int>> cells;  // Of a Row or a Puzzle.
  std::size_t offset = 0;                 // Of a Puzzle: the bytes before it.
  std::string damage;                     // Or the rule_note of a Rule.
  std::uint32_t column = 1;               // Of the damage.
  bool has_words = false;
  bool has_empty_fields = false;       // It comes from a spreadsheet, where an empty field is a blank.
  bool has_closing_delimiter = false;  // One follows the last cell of the row.
  bool is_number = false;              // It could be a count or a date.
};

// This many cells before a puzzle on its line are a damaged puzzle, not an id. A full grid is likely a
// solution, so before one it takes fewer.
constexpr std::size_t cells_that_make_a_puzzle(std::size_t size, bool before_blanks) {
  return before_blanks ? size - size / 16 : size / 4 + 1;
}

PuzzleLine classify_line(const PuzzleFormat& format, std::string_view text);

}  // namespace btlang
