#pragma once

#include <vector>

#include "lang/flatzinc/program.hpp"

namespace btlang::flatzinc {

// For each variable, a statement that gives it from other variables, or kNone. No statement is chosen
// twice, but the definitions may form cycles.
std::vector<std::uint32_t> choose_definitions(const Program& program);

}  // namespace btlang::flatzinc
