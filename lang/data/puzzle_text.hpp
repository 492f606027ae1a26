// The clues of one puzzle. Both functions throw PuzzleError.
#pragma once

#include <string_view>
#include <vector>

#include "lang/data/puzzle_format.hpp"
#include "lang/data/puzzle_marks.hpp"

namespace btlang {

// From text that holds nothing but the cells, row by row, and rules.
std::vector<Clue> read_given_text(const PuzzleFormat& format, std::string_view text);

// From a file with one puzzle, which may also have titles, ids and the like.
std::vector<Clue> read_given_file(const PuzzleFormat& format, std::string_view text);

}  // namespace btlang
