#include "lang/lang.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace btlang {

void try_text(std::string_view text) {
  // A made-up spec has no business reading this machine's files.
  if (text.find("import") != std::string_view::npos || text.find("load") != std::string_view::npos) return;
  // A spec may rightly take long, so it ends at the first report of a slow build.
  StopFlag stop;
  try {
    const Spec spec({"fuzz.bt", std::string(text)},
                    {.stop = &stop, .progress = [&](const Place& /*place*/) { stop.raise(); }});
  } catch (const Stopped&) {
    return;
  }
}

}  // namespace btlang
