#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "runtime/model/solution_checker.hpp"
#include "runtime/search/portfolio/race.hpp"

namespace btlang {

// One request to a Solver, and what is settled of it so far.
struct Errand {
  Engines& engines;
  SolutionChecker& checker;
  const Request& request;
  std::span<const Clue> clues;
  Listener& listener;
  Race::Ledger ledger;
  std::vector<Int> optima;  // Of the first objectives, as the Problem minimises them.

  Race new_race() { return {engines, request, clues, listener, ledger}; }

  void demand_optima(Search& search) const {
    for (std::size_t rank = 0; rank < optima.size(); ++rank) search.demand(rank, optima[rank]);
  }

  // A solution that the Model rejects is a fault in the runtime, and must never be shown.
  Solution checked(std::span<const Int> values) {
    if (!checker.accepts(values, clues))
      throw std::logic_error("the search gave a solution that the model rejects");
    return {values, checker.objectives(), {}};
  }
};

// Each of these three fills in its part of the answer, also if it is stopped or throws.

// Finds and proves the optimum of each objective in turn. `best` is the best solution found, if any.
Outcome optimise(Errand& errand, Answer& answer, std::optional<std::vector<Int>>& best);
// Passes up to `limit` solutions to the listener.
Outcome list_solutions(Errand& errand, Answer& answer, std::uint64_t limit);
Outcome count_solutions(Errand& errand, Answer& answer);

}  // namespace btlang
