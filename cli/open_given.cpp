#include "cli/open_given.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/data/data.hpp"

namespace btlang::cli {
namespace {

std::size_t find_open_given(const Session& session, std::string_view option) {
  const std::vector<Given>& givens = session.spec().model().givens;
  const Place spec{session.source().name};
  if (givens.empty()) {
    throw Error(spec, fmt::format("{} needs a spec with a `given`", option),
                "name the array that holds a puzzle's clues, as in: given grid = \"...\"");
  }
  const auto is_open = [&](const Given& given) {
    return givens.size() == 1 ||
           std::ranges::count(session.options().settings, given.name, &Setting::name) == 0;
  };
  if (std::ranges::count_if(givens, is_open) != 1) {
    throw Error(spec, fmt::format("{} works on one `given`, but this spec has {}", option, givens.size()),
                "set all but that one with -D");
  }
  return static_cast<std::size_t>(std::ranges::find_if(givens, is_open) - givens.begin());
}

}  // namespace

OpenGiven::OpenGiven(const Session& session, std::string_view option)
    : position(find_open_given(session, option)),
      format(puzzle_format(session.spec().model(), session.spec().given_array(position))) {
  const std::vector<Given>& givens = session.spec().model().givens;
  for (const Given& other : givens) {
    if (&other != &givens[position])
      other_clues.insert(other_clues.end(), other.clues.begin(), other.clues.end());
  }
}

}  // namespace btlang::cli
