#pragma once

#include <span>
#include <vector>

#include "runtime/search/batch/rules.hpp"

namespace btlang::batch {

using Order = std::vector<std::uint32_t>;

// A few different orders of the variables that are worth sampling: the declared one, and some that let rules
// reject a node early.
std::vector<Order> promising_orders(const Rules& rules, std::span<const Domain> domains);

}  // namespace btlang::batch
