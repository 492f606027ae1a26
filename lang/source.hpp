#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace btlang {

// A text in UTF-8, and what messages call it.
struct Source {
  std::string name;
  std::string text;
};

// A place in a text, as a message shows it. A line or column of 0 is unknown, and is left out.
struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // In characters, from 1.
  std::string source_line;   // Shown, if not empty, with `width` characters marked.
  std::uint32_t width = 1;
};

// The place of the bytes from `begin` up to `end`.
Place place_in(std::string_view file, std::string_view text, std::size_t begin, std::size_t end);

// "file:line:column".
std::string to_text(const Place& place);

// Some bytes of a Source, which must outlive it.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view text() const {
    return std::string_view(source->text).substr(begin, end - begin);
  }
  // From 1. Safe in a signal handler.
  [[nodiscard]] std::uint32_t line() const;
  [[nodiscard]] Place place() const { return place_in(source->name, source->text, begin, end); }
};

constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t character_count(std::string_view text);

}  // namespace btlang
