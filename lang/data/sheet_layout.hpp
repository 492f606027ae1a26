// How a table is laid out in its file. Both functions look only at its first rows.
#pragma once

#include <string>
#include <string_view>

#include "lang/data/sheet.hpp"

namespace btlang {

// Takes a first line such as "sep=;" off the text. Throws Error if two delimiters fit equally well.
char take_delimiter(std::string_view& text, const std::string& file);

// The position among the rows, which must not be empty, of the one that names the columns. Throws Error if
// that cannot be told.
std::size_t find_header(const Sheet& sheet, const std::string& file);

}  // namespace btlang
