// Work on texts of up to a gigabyte, done in pieces so that it can be stopped.
#pragma once

#include <string>
#include <string_view>

#include "lang/stopping.hpp"

namespace btlang {

inline constexpr std::size_t kTextPiece = std::size_t{1} << 20U;

// `more` may be part of the text, if that has reserved room for it.
inline void append_long(std::string& text, std::string_view more) {
  for (; more.size() > kTextPiece; more.remove_prefix(kTextPiece)) {
    text += more.substr(0, kTextPiece);
    poll_stop();
  }
  text += more;
}

// As std::string_view::find.
inline std::size_t find_in_long(std::string_view text, std::string_view wanted, std::size_t from = 0) {
  for (; text.size() - from > kTextPiece + wanted.size(); from += kTextPiece) {
    const std::size_t found = text.substr(0, from + kTextPiece + wanted.size()).find(wanted, from);
    if (found != std::string_view::npos) return found;
    poll_stop();
  }
  return text.find(wanted, from);
}

}  // namespace btlang
