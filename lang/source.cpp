#include "lang/source.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace btlang {

std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

Place place_in(std::string_view file, std::string_view text, std::size_t begin, std::size_t end) {
  begin = std::min(begin, text.size());
  const std::string_view before = text.substr(0, begin);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::size_t line_end = std::min(text.find_first_of("\r\n", begin), text.size());
  const std::size_t width = character_count(text.substr(begin, std::clamp(end, begin, line_end) - begin));
  return {.file = std::string(file),
          .line = static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
          .column = static_cast<std::uint32_t>(character_count(before.substr(line_start)) + 1),
          .source_line = std::string(text.substr(line_start, line_end - line_start)),
          .width = static_cast<std::uint32_t>(std::max<std::size_t>(width, 1))};
}

std::uint32_t Span::line() const {
  return static_cast<std::uint32_t>(
      std::ranges::count(std::string_view(source->text).substr(0, begin), '\n') + 1);
}

std::string to_text(const Place& place) {
  if (place.line == 0) return place.file;
  if (place.column == 0) return fmt::format("{}:{}", place.file, place.line);
  return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

}  // namespace btlang
