#pragma once

#include <string>

#include "lang/lang.hpp"
#include "runtime/trace/trace.hpp"

namespace btlang::cli {

// Appends the lines of one step of a search, indented by its depth and in the spec's own names.
void write_step(const Spec& spec, const Step& step, std::string& out);

}  // namespace btlang::cli
