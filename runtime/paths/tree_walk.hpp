#pragma once

#include "runtime/paths/core/path_run.hpp"

namespace btlang::paths {

// Visits every path of the shard, depth first. It remembers only the paths that it is on, so it suits a space
// too large to keep, in which few moves lead back.
void walk_tree(PathRun& run, Shard shard, const PathVisitor& visit);

}  // namespace btlang::paths
