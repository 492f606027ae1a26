#include "cli/print/format.hpp"

#include "lang/value/printing.hpp"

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

std::string key_text(const Value& key) {
  if (!key.is(Kind::List)) return to_text(key);
  std::string text;
  for (std::size_t part = 0; part < key.size(); ++part)
    text += (part > 0 ? "," : "") + key_text(key.at(part));
  return text;
}

}  // namespace btlang::cli
