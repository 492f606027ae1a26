#pragma once

#include "runtime/local_search/model/local_model.hpp"

namespace btlang::local {

// Given the terms from which each variable would be computed: which variables would depend on themselves.
std::vector<bool> on_cycles(const LocalModel& model, std::span<const std::vector<Term>> inputs);

// For each term, how many constraints, objectives and other terms use it.
std::vector<std::uint32_t> count_uses(const LocalModel& model);

}  // namespace btlang::local
