#pragma once

#include <string>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace btlang::cli {

// Sixteen hexadecimal digits that change with the model, its clues, its names, the goal, the seed, the number
// of shards and btlang's version. They do not change with the machine, the threads or where the files are.
std::string fingerprint(const Spec& spec, const Request& request);

}  // namespace btlang::cli
