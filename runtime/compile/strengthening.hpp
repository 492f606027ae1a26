// The passes that strengthen a Problem once all its constraints are in. Each has a file of its own.
#pragma once

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

void narrow_by_implied_gaps(ProblemBuilder& builder);
void add_load_totals(ProblemBuilder& builder);
void relate_opposite_orders(ProblemBuilder& builder);
void add_time_order(Problem& problem);

}  // namespace btlang
