#include "lang/data/data.hpp"
#include "lang/value/printing.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace btlang {

void try_text(std::string_view text) {
  const bool is_json = text.starts_with('{') || text.starts_with('[');
  to_literal(is_json ? parse_json(text, "fuzz.json") : parse_table(text, "fuzz.csv"));
}

}  // namespace btlang
