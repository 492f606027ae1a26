#include "runtime/trace/trace.hpp"

#include <algorithm>
#include <utility>

#include "runtime/model/solution_checker.hpp"
#include "runtime/trace/assigner.hpp"
#include "runtime/trace/move_steps.hpp"

namespace btlang {
namespace {

using trace::Assigner;
using trace::StepRun;

// Backtracking: choose, check, reach the goal, undo.
class ChoiceSearch {
 public:
  ChoiceSearch(const Model& model, std::span<const Clue> clues, Assigner& assigner, StepRun& run)
      : model_(&model), clues_(clues), assigner_(&assigner), run_(&run), checker_(model) {}

  void search() {
    Step start;
    assigner_->start(start);
    for (bool goes_on = settle(start); goes_on && !frames_.empty();) {
      Frame& frame = frames_.back();
      if (std::exchange(frame.has_chosen, false)) assigner_->undo();
      Step step;
      step.depth = static_cast<std::uint32_t>(frames_.size());
      step.parent = frame.parent;
      step.subject = frame.variable;
      if (frame.next > frame.values.max()) {
        step.kind = Step::Kind::Backtrack;
        run_->take(step);
        frames_.pop_back();
        continue;
      }
      step.kind = Step::Kind::Choice;
      step.value = frame.values.at_least(frame.next);
      frame.next = step.value + 1;
      frame.has_chosen = true;
      assigner_->choose(step, run_->useful_objectives());
      goes_on = settle(step);
    }
  }

 private:
  struct Frame {
    std::uint32_t variable;
    Domain values;
    Int next;
    std::uint64_t parent;
    bool has_chosen = false;
  };

  // Reports a step, and then goes deeper, reaches the goal or does neither. Says whether to go on.
  bool settle(Step& step) {
    const std::optional<std::uint32_t> variable = step.rejection ? std::nullopt : assigner_->next_variable();
    if (!step.rejection && !variable) {
      if (!checker_.accepts(assigner_->values(), clues_)) {
        throw std::logic_error("the search found a solution that the model rejects");
      }
      if (!run_->wants(checker_.objectives())) step.rejection = {Rejection::Kind::NoBetter, 0, {}};
    }
    const std::uint64_t number = run_->take(step);
    if (step.rejection) return true;
    if (variable) {
      const Domain& values = assigner_->values_left(*variable);
      frames_.push_back({*variable, values, values.min(), number});
      return true;
    }
    const auto objectives = run_->optimises() ? checker_.objectives() : std::span<const Int>{};
    const bool goes_on = run_->found({assigner_->values(), objectives, {}}, step.depth, number);
    // Other values of the helpers would give the same solution, though perhaps a better objective.
    while (!run_->is_improving() && !frames_.empty() && model_->variables[frames_.back().variable].helper) {
      assigner_->undo();
      frames_.pop_back();
    }
    return goes_on;
  }

  const Model* model_;
  std::span<const Clue> clues_;
  Assigner* assigner_;
  StepRun* run_;
  SolutionChecker checker_;
  std::vector<Frame> frames_;
};

bool leaves_each_variable_a_value(const Model& model, std::span<const Clue> clues) {
  std::vector<std::optional<Int>> given(model.variables.size());
  for (const auto [variable, value] : clues) {
    const std::optional<Int> earlier = std::exchange(given[variable], value);
    if (!model.variables[variable].domain.contains(value) || earlier.value_or(value) != value) return false;
  }
  return std::ranges::none_of(model.variables,
                              [](const Variable& variable) { return variable.domain.empty(); });
}

}  // namespace

Answer solve_stepwise(const Model& model, const Request& request, std::span<const Clue> clues,
                      Stepping stepping, Listener& listener, const StepObserver& observer) {
  GoalDriver driver(request, listener);
  if (const auto& space = model.state_space) {
    const bool optimises = request.optimise && space->measure != StateSpace::Measure::None;
    StepRun run(driver, optimises, space->maximize, observer);
    return run.answer([&] { trace::search_moves(model, stepping, run); });
  }
  StepRun run(driver, request.optimise && !model.objectives.empty(), model.maximize, observer);
  return run.answer([&] {
    if (!leaves_each_variable_a_value(model, clues)) {
      Step start;
      start.rejection = {Rejection::Kind::OutsideDomain, 0, {}};
      run.take(start);
      return;
    }
    const auto assigner = stepping == Stepping::Plain
                              ? trace::make_checking_assigner(model, clues, observer != nullptr)
                              : trace::make_propagating_assigner(model, clues, request.stop);
    ChoiceSearch(model, clues, *assigner, run).search();
  });
}

}  // namespace btlang
