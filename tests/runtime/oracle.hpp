#pragma once

#include <string>

#include "runtime/search/portfolio/engines.hpp"
#include "tests/runtime/random_model.hpp"

namespace btlang {

// Restarts, forgets clauses and changes strategy all the time.
Tuning restless(Tuning::Use use);

// Each of these returns what is wrong, or nothing.

// Tries every goal, against the solutions found by brute force.
std::string fault_in_answers(const Model& model, const Solutions& expected, const Tuning& tuning,
                             const Request& base = {});

// Makes random decisions on a trail store. Each reason, conflict and learned clause must hold in every
// solution, and the solutions are those that the Model's evaluator accepts.
std::string fault_in_reasons(const Model& model, const Solutions& expected, Form form, std::uint64_t seed);

// Optimises by learning alone. No reason or learned clause may exclude this solution before it is reached.
std::string fault_in_lessons(const Model& model, std::span<const Int> optimal, Int optimum);

}  // namespace btlang
