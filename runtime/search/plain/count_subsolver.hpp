#pragma once

#include "runtime/search/subsolver.hpp"

namespace btlang {

// Counting with component caching. It has the slowest nodes, so its share follows how much the cache saves.
SubsolverFactory cached_count();

}  // namespace btlang
