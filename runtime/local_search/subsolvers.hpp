// The local searches as subsolvers. They need only the Model, and share its restatement.
#pragma once

#include "runtime/search/subsolver.hpp"

namespace btlang {

enum class LocalSearchKind : std::uint8_t { Routes, CriticalPath, TaskList, Weighting, Annealing, Rows };

SubsolverFactory local_search(LocalSearchKind kind);

}  // namespace btlang
