// Citations as indented lines of text.
#pragma once

#include <span>
#include <string>

#include "cli/print/report.hpp"

namespace btlang::cli {

// A line for each.
void append_citations(std::span<const Citation> citations, std::string& out);

// The clues of a given share a line. In a long conflict, so do the members from each line of the spec.
void append_conflict(std::span<const Citation> members, std::string& out);

}  // namespace btlang::cli
