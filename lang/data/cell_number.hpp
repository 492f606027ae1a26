#pragma once

#include <optional>
#include <string_view>

#include "lang/value/number.hpp"

namespace btlang {

// The currency sign that stands before or after an amount, if any.
std::string_view currency_of(std::string_view text);

// Reads a cell of a table, such as "-$1,234.50", where `decimal_mark` is '.' or ','. The other of the two may
// group thousands. Gives nothing for what a number would not keep: a leading zero, or too many digits.
std::optional<Number> cell_number(std::string_view text, char decimal_mark);

inline bool is_cell_number(std::string_view text) { return cell_number(text, '.') || cell_number(text, ','); }

}  // namespace btlang
