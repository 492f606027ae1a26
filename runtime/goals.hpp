#pragma once

#include "runtime/model/gmp_word.hpp"
#include "runtime/runtime.hpp"

namespace btlang {

// How many solutions a request asks for.
inline std::uint64_t solutions_wanted(const Request& request) {
  if (request.goal == Goal::One) return 1;
  if (request.goal == Goal::Unique) return 2;
  return request.goal == Goal::All ? request.limit.value_or(UINT64_MAX) : UINT64_MAX;
}

// Gives its status to an answer that has all the solutions wanted, or all that there are.
inline void conclude(Answer& answer, const Request& request, bool optimised) {
  answer.bound.reset();
  answer.exhausted = request.goal == Goal::Count || answer.count < gmp_word(solutions_wanted(request));
  if (answer.exhausted && answer.count == 0) {
    answer.status = Status::Unsatisfiable;
    answer.objectives.clear();
  } else if (request.goal == Goal::Unique) {
    answer.status = answer.count == 1 ? Status::Unique : Status::Multiple;
  } else {
    answer.status = optimised ? Status::Optimal : Status::Solved;
  }
}

}  // namespace btlang
