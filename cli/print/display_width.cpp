#include "cli/print/display_width.hpp"

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <string>

#include "lang/data/characters.hpp"

namespace btlang::cli {

std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return is_ascii(byte); })) return text.size();
  // Not the user's locale, so that the output is the same everywhere.
  static auto* const kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::wstring wide(text.size(), L'\0');
  auto* const before = uselocale(kUtf8);
  const std::size_t size = std::mbstowcs(wide.data(), std::string(text).c_str(), wide.size());
  const int width = size <= wide.size() ? wcswidth(wide.data(), size) : -1;
  uselocale(before);
  return width >= 0 ? static_cast<std::size_t>(width) : character_count(text);
}

}  // namespace btlang::cli
