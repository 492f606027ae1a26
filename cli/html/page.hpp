#pragma once

#include <string>

#include "lang/lang.hpp"
#include "runtime/trace/trace.hpp"

namespace btlang {

// A copy of a Solution.
struct PageSolution {
  std::vector<Int> values;
  std::vector<std::uint32_t> moves;
};

// What a finished run puts on its page.
struct PageContents {
  const Source* source = nullptr;
  std::string summary;  // The answer in words, such as "92 solutions". It may have several lines.
  std::optional<PageSolution> solution;  // The first, or the best.
  std::vector<Clue> clues;
  Request request;
  Stepping stepping = Stepping::Informed;
};

// One self-contained HTML page. It runs the start of a stepwise search of its own, to show, and takes a
// solution from there if the run kept none. A raised stop flag only cuts that search short.
std::string make_page(const Spec& spec, const PageContents& contents);

}  // namespace btlang
