#include "lang/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace btlang {
namespace {

// A longer source line is shown in part.
constexpr std::size_t kShownCharacters = 120;
constexpr std::size_t kShownBeforeMark = 60;
constexpr std::size_t kLongestComparedWord = 100;

std::string styled(std::string_view text, std::string_view style, bool colour) {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

std::string excerpt(const Place& place, std::string_view style, bool colour) {
  const std::size_t column = std::max<std::size_t>(place.column, 1) - 1;
  const std::size_t length = character_count(place.source_line);
  const std::size_t first = length > kShownCharacters ? column - std::min(column, kShownBeforeMark) : 0;
  const std::size_t last = first + kShownCharacters;
  std::string shown = first > 0 ? "..." : "";
  const std::size_t indent = shown.size() + column - first;
  std::size_t seen = 0;
  for (const char byte : place.source_line) {
    if (starts_character(byte)) ++seen;
    if (seen > first && seen <= last)
      shown += std::iscntrl(static_cast<unsigned char>(byte)) != 0 ? ' ' : byte;
  }
  if (length > last) shown += "...";
  const std::string number = std::to_string(place.line);
  std::string text = fmt::format(" {} | {}\n", number, shown);
  if (place.column == 0) return text;
  const std::string mark(std::clamp<std::size_t>(place.width, 1, std::max(last, column + 1) - column), '^');
  return text + fmt::format(" {:{}} | {:{}}{}\n", "", number.size(), "", indent, styled(mark, style, colour));
}

bool same_letter(char left, char right) {
  return std::tolower(static_cast<unsigned char>(left)) == std::tolower(static_cast<unsigned char>(right));
}

// Insertions, deletions, changes and swaps of neighbours. Letter case is free.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> previous = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    const std::vector<std::size_t> older = std::exchange(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t change = same_letter(from[i - 1], to[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) && same_letter(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string render(const Diagnostic& diagnostic, bool colour) {
  const std::string_view style = diagnostic.warning ? "1;33" : "1;31";
  std::string text;
  if (diagnostic.place) text = styled(to_text(*diagnostic.place) + ":", "1", colour) + " ";
  text += fmt::format("{} {}\n", styled(diagnostic.warning ? "warning:" : "error:", style, colour),
                      diagnostic.message);
  if (diagnostic.place && !diagnostic.place->source_line.empty()) {
    text += excerpt(*diagnostic.place, style, colour);
  }
  for (const std::string& note : diagnostic.notes) text += fmt::format("  {}\n", note);
  if (!diagnostic.hint.empty()) {
    text += fmt::format("  {} {}\n", styled("hint:", "1;36", colour), diagnostic.hint);
  }
  return text;
}

Error::Error(std::string message, std::string hint) : diagnostic_(std::make_shared<Diagnostic>()) {
  diagnostic_->message = std::move(message);
  diagnostic_->hint = std::move(hint);
}

Error::Error(Place place, std::string message, std::string hint)
    : Error(std::move(message), std::move(hint)) {
  diagnostic_->place = std::move(place);
}

Error::Error(const Span& span, std::string message, std::string hint)
    : Error(span.place(), std::move(message), std::move(hint)) {}

std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates) {
  if (word.size() > kLongestComparedWord) return std::nullopt;
  std::optional<std::string> nearest;
  std::size_t too_far = (word.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate == word || candidate.size() > word.size() + too_far) continue;
    if (const std::size_t distance = edit_distance(word, candidate); distance < too_far) {
      too_far = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  const auto nearest = nearest_word(word, candidates);
  return nearest ? fmt::format("did you mean `{}`?", *nearest) : "";
}

}  // namespace btlang
