#pragma once

#include <string>

#include "runtime/compile/problem.hpp"
#include "tests/runtime/random_model.hpp"
#include "tests/runtime/setups.hpp"

namespace btlang {

// Each of these returns what is wrong, or nothing.

// Tries every goal in every setup, against the solutions found by brute force.
std::string fault_in_answers(const Model& model, const Solutions& expected, std::uint64_t seed);

// Makes random decisions on a trail store. Each reason, conflict and learned clause must hold in every
// solution, and the solutions are those that the Model's evaluator accepts.
std::string fault_in_reasons(const Model& model, const Solutions& expected, Form form, std::uint64_t seed);

// Optimises by learning alone. No reason or learned clause may exclude this solution before it is reached.
std::string fault_in_lessons(const Model& model, std::span<const Int> optimal, Int optimum);

}  // namespace btlang
