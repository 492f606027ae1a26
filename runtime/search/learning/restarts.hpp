#pragma once

#include "runtime/search/learning/learning_engine.hpp"

namespace btlang {

// Searches the whole problem by one branching rule, with Luby restarts.
SubsolverFactory restarts(CdclBrancher::Rule rule);

}  // namespace btlang
