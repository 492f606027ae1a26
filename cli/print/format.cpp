#include "cli/print/format.hpp"

namespace btlang::cli {

bool is_grid(const Value& value) {
  if (!value.is_collection() || value.size() == 0) return false;
  const Value first = value.at(0);
  for (const Value row : value) {
    if (!row.is_collection() || row.kind() != first.kind() || row.size() == 0) return false;
    if (row.is(Kind::Map) && row.keys() != first.keys()) return false;
    for (const Value cell : row) {
      if (cell.is_collection()) return false;
    }
  }
  return true;
}

}  // namespace btlang::cli
