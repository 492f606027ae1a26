// What the command can be asked to do. Each job throws Error, WriteError or Stopped.
#pragma once

#include "cli/session.hpp"

namespace btlang::cli {

ExitCode solve(Session& session);
ExitCode solve_each(Session& session);
ExitCode generate_puzzles(Session& session);
ExitCode check(Session& session);
ExitCode merge(const Options& options, Console& console);

}  // namespace btlang::cli
