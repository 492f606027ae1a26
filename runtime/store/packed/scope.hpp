#pragma once

#include <span>
#include <vector>

#include "runtime/compile/problem.hpp"

namespace btlang {

// The indices of the variables that a constraint reads, rising, each once.
std::vector<std::uint32_t> scope_of(const Problem& problem, const Primitive& primitive);
std::vector<std::uint32_t> scope_of(const Problem& problem, std::span<const Lit> clause);

}  // namespace btlang
