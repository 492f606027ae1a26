#pragma once

#include "runtime/search/plain/plain_engine.hpp"

namespace btlang {

// Depth-first search with one kind of walk, through each cube of the shard in turn.
SubsolverFactory walk_search(WalkKind kind);

}  // namespace btlang
