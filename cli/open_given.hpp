#pragma once

#include <string_view>
#include <vector>

#include "cli/session.hpp"
#include "lang/data/puzzle_format.hpp"

namespace btlang::cli {

// The given whose clues --each swaps and --generate makes: the spec's only one, or the only one not set by
// -D.
struct OpenGiven {
  // Throws an Error that names `option` if there is no such given.
  OpenGiven(const Session& session, std::string_view option);

  std::size_t position;
  PuzzleFormat format;
  std::vector<Clue> other_clues;  // Those of the spec's other givens.
};

}  // namespace btlang::cli
