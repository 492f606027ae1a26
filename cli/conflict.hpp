#pragma once

#include <optional>

#include "cli/session.hpp"

namespace btlang::cli {

// Why the spec has no solution: always with --explain, and otherwise where a short reason is found quickly.
std::optional<ConflictReport> find_conflict(const Session& session);

}  // namespace btlang::cli
