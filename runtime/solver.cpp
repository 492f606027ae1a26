#include <new>

#include "runtime/paths/path_solver.hpp"
#include "runtime/runtime.hpp"
#include "runtime/search/portfolio/errand.hpp"

namespace btlang {
namespace {

// The goal itself, among the optimal solutions if the errand has optima.
Outcome meet_goal(Errand& errand, Answer& answer) {
  switch (errand.request.goal) {
    case Goal::One: return list_solutions(errand, answer, 1);
    case Goal::Unique: return list_solutions(errand, answer, 2);
    case Goal::All:
      return list_solutions(errand, answer,
                            std::max<std::uint64_t>(errand.request.limit.value_or(UINT64_MAX), 1));
    case Goal::Count: break;
  }
  return count_solutions(errand, answer);
}

Status status_of(Outcome outcome, const Errand& errand, const Answer& answer) {
  if (outcome == Outcome::Paused) return Status::Stopped;
  if (answer.count == 0) return Status::Unsatisfiable;
  if (errand.request.goal == Goal::Unique) return answer.count == 1 ? Status::Unique : Status::Multiple;
  return errand.optima.empty() ? Status::Solved : Status::Optimal;
}

}  // namespace

class Solver::Implementation {
 public:
  Implementation(const Model& model, const Tuning& tuning) : engines_(model, tuning), checker_(model) {}

  [[nodiscard]] const Model& model() const { return engines_.model(); }

  Answer solve(const Request& request, std::span<const Clue> clues, Listener& listener) {
    if (model().state_space) return PathSolver(model(), engines_.tuning().paths).solve(request, listener);
    Errand errand{engines_, checker_, request, clues, listener, {}, {}};
    Answer answer;
    std::optional<std::vector<Int>> best;
    Outcome outcome = Outcome::Paused;
    try {
      const bool optimises = request.optimise && !model().objectives.empty();
      const Outcome first = optimises ? optimise(errand, answer, best) : Outcome::Found;
      outcome = first == Outcome::Found && (!optimises || request.goal != Goal::One)
                    ? meet_goal(errand, answer)
                    : first;
    } catch (const Stopped&) {
      outcome = Outcome::Paused;
    } catch (const std::bad_alloc&) {
      answer.out_of_memory = true;
    }
    if (best && answer.count == 0 && request.goal != Goal::Count) {
      listener.solution(errand.checked(*best));
      answer.count = 1;
    }
    answer.status = status_of(outcome, errand, answer);
    answer.exhausted = outcome == Outcome::Exhausted;
    answer.statistics = errand.ledger.statistics;
    if (answer.status != Status::Stopped) answer.bound.reset();
    return answer;
  }

 private:
  Engines engines_;
  SolutionChecker checker_;
};

Solver::Solver(const Model& model) : Solver(model, Tuning()) {}
Solver::Solver(const Model& model, const Tuning& tuning)
    : implementation_(std::make_unique<Implementation>(model, tuning)) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Answer Solver::solve(const Request& request, std::span<const Clue> clues, Listener& listener) {
  return implementation_->solve(request, clues, listener);
}

Answer Solver::solve(const Request& request, Listener& listener) {
  return solve(request, implementation_->model().stated_clues(), listener);
}

}  // namespace btlang
