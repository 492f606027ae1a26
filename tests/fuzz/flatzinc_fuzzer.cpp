#include "lang/flatzinc/flatzinc.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace btlang {

void try_text(std::string_view text) {
  const Source source{"fuzz.fzn", std::string(text)};
  flatzinc::Program program = flatzinc::parse(source);
  flatzinc::infer_bounds(program);
  flatzinc::translate(program, {.listing = text.size() % 2 == 0});
}

}  // namespace btlang
