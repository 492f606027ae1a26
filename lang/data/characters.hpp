// Small helpers for UTF-8 text.
#pragma once

#include <string>
#include <string_view>

#include "lang/source.hpp"

namespace btlang {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_ascii_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}
constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

// The text must not be empty.
inline std::string_view first_character(std::string_view text) {
  std::size_t size = 1;
  while (!is_ascii(text[0]) && size < text.size() && !starts_character(text[size])) ++size;
  return text.substr(0, size);
}

inline std::string ascii_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return lower;
}

inline std::string_view without_outer_spaces(std::string_view text) {
  const auto is_space = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// Also without the no-break spaces that spreadsheets write.
inline std::string_view without_padding(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while (true) {
    text = without_outer_spaces(text);
    if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      return text;
    }
  }
}

}  // namespace btlang
