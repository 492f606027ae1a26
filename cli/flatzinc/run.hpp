#pragma once

#include "cli/flatzinc/options.hpp"
#include "runtime/model/stop_flag.hpp"

namespace btlang::flatzinc {

// Reads the file, and prints its solutions, the status line and any statistics. Throws Error.
void run(const Options& options, const StopFlag& stop);

}  // namespace btlang::flatzinc
