// The two searches for schedules. Their arguments must outlive them.
#pragma once

#include <memory>

#include "runtime/local_search/local_search.hpp"
#include "runtime/local_search/scheduling/scheduling_problem.hpp"

namespace btlang::local {

// Simulated annealing on the order in which tasks are scheduled, and on their modes. It takes any objective
// and any other constraints.
std::unique_ptr<LocalSearch> make_task_list_search(Tabulator& tabulator, const SchedulingProblem& problem,
                                                   std::uint64_t seed);

// Tabu search that reorders or reassigns the tasks of a critical path. Null unless the model is only a
// makespan over machines and precedences.
std::unique_ptr<LocalSearch> make_critical_path_search(const LocalModel& model,
                                                       const SchedulingProblem& problem, std::uint64_t seed);

}  // namespace btlang::local
