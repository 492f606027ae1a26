// One line of puzzle text as cells and strays.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/data/puzzle_format.hpp"

namespace btlang {

// A fault in puzzle text. Lines and columns count from 1.
struct PuzzleError {
  std::string message;
  std::uint64_t line = 0;
  std::uint32_t column = 1;
};

// The kinds of separator, as bits.
struct Gap {
  static constexpr std::uint8_t kSpace = 1;
  static constexpr std::uint8_t kTab = 2;
  static constexpr std::uint8_t kComma = 4;
  static constexpr std::uint8_t kSemicolon = 8;
  static constexpr std::uint8_t kQuote = 16;
  static constexpr std::uint8_t kBar = 32;
  static constexpr std::uint8_t kBracket = 64;
  static constexpr std::uint8_t kAny = 127;
};

// What stands in the place of one cell: a character where cells run together, else all up to a separator.
struct Mark {
  enum class Kind : std::uint8_t {
    Value,
    Blank,
    Stray,        // Perhaps a mistyped cell.
    Word,         // Part of a title or a name.
    Punctuation,  // Neither a cell nor a separator.
  };

  std::string_view text;
  Int value = 0;
  Kind kind = Kind::Stray;
  std::uint8_t gap = 0;  // The separators just before it.

  [[nodiscard]] bool is_cell() const { return kind == Kind::Value || kind == Kind::Blank; }
};

std::vector<Mark> marks_of(const PuzzleFormat& format, std::string_view line);

// Whether the line is drawn between rows: it has a - or a = and no value.
bool is_rule(std::span<const Mark> marks);

// What to add to a message about too few cells, if this rule is as long as a row. Otherwise nothing.
std::string rule_note(const PuzzleFormat& format, std::span<const Mark> rule);

bool is_comment(const PuzzleFormat& format, std::string_view line);

// The column in `line` of a part of it.
std::uint32_t column_of(std::string_view part, std::string_view line);

// Why this mark, which is not a cell, cannot be read.
std::string stray_message(const PuzzleFormat& format, const Mark& mark);

// Why a value that other cells may take cannot stand in this one.
std::string misplaced_message(const PuzzleFormat& format, Int value);

}  // namespace btlang
