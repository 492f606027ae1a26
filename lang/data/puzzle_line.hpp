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
  std::string damage;
  std::uint32_t column = 1;  // Of the damage.
  bool has_words = false;
  bool has_empty_fields = false;  // It comes from a spreadsheet, where an empty field is a blank.
  bool is_number = false;         // It could be a count or a date.
};

PuzzleLine classify_line(const PuzzleFormat& format, std::string_view text);

}  // namespace btlang
