#pragma once

#include <cstddef>
#include <string_view>

namespace btlang::cli {

// The columns that text takes in a terminal: two for a Chinese character, and none for a combining accent.
std::size_t display_width(std::string_view text);

}  // namespace btlang::cli
