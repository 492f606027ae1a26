#pragma once

#include <optional>
#include <string_view>

#include "lang/value/value.hpp"

namespace btlang {

struct CellNumber {
  Value value;
  std::string_view unit;       // A currency sign, "%" or nothing.
  bool is_bare_aside = false;  // It is written as (5), which only other numbers show to be an amount.
};

// Reads a cell of a table, such as "-$1,234.50", where `decimal_mark` is '.' or ','. The other of the two may
// group thousands. Gives nothing for what is more likely an id: 0830, 1E5, or more digits than fit 64 bits.
std::optional<CellNumber> cell_number(std::string_view text, char decimal_mark);

inline bool is_cell_number(std::string_view text) { return cell_number(text, '.') || cell_number(text, ','); }

}  // namespace btlang
