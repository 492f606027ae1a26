#pragma once

#include <map>
#include <string>
#include <vector>

#include "lang/eval/program.hpp"
#include "lang/lang.hpp"

namespace btlang {

// What the command line or a data file says in place of a param's default or a given's clues.
struct Override {
  std::string from;                   // For messages: "-D n", or the data file.
  const std::string* text = nullptr;  // Of a setting.
  Value value;                        // From data.
};

using Overrides = std::map<std::string, Override, std::less<>>;

// Matches the inputs to the program's params and givens. Throws Error for a name that is surely a slip,
// and warns of any other that matches nothing.
Overrides match_inputs(const Program& program, const Inputs& inputs, std::vector<Diagnostic>& warnings);

}  // namespace btlang
