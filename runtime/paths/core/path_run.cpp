#include "runtime/paths/core/path_run.hpp"

namespace btlang::paths {

PathRun::PathRun(const Model& model, const Parameters& parameters, GoalDriver& driver, bool keeps_costs)
    : model_(&model),
      space_(&model.state_space.value()),
      parameters_(&parameters),
      driver_(&driver),
      measure_(driver.request().optimise ? space_->measure : StateSpace::Measure::None),
      memory_{driver.request().memory_limit},
      expander_(model, memory_, keeps_costs || measure_ == StateSpace::Measure::Cost,
                parameters.instruction_set),
      checker_(model) {}

StateTable PathRun::new_table() {
  StateTable table(memory_, expander_.layout().words(), driver_->request().stop);
  table.intern(expander_.layout().pack(space_->start).data(), 1);
  saw_states(1);
  return table;
}

const Successors& PathRun::expand(const Word* states, std::size_t count, std::uint32_t first_source) {
  count_nodes(count);
  return expander_.expand(states, count, first_source);
}

void PathRun::saw_states(std::size_t states) {
  driver_->statistics().states = std::max<std::uint64_t>(driver_->statistics().states, states);
}

void PathRun::check_in() {
  constexpr Work kWorkPerNode = 50;
  driver_->spend(kWorkPerNode * std::exchange(unreported_nodes_, 0));
  driver_->check_in();
}

Solution PathRun::checked_solution(std::span<const std::uint32_t> moves) {
  if (!checker_.accepts(moves)) throw std::logic_error("the search found a path that the model rejects");
  if (measure_ == StateSpace::Measure::Steps) objectives_ = {std::ssize(moves)};
  if (measure_ == StateSpace::Measure::Cost) objectives_ = {checker_.cost()};
  return {checker_.states(), objectives_, moves};
}

bool PathRun::show(std::span<const std::uint32_t> moves) {
  throw_if_raised(driver_->request().stop);
  return driver_->show(checked_solution(moves));
}

void PathRun::improve(std::span<const std::uint32_t> moves, Int measure) {
  const std::optional<GoalDriver::Best>& best = driver_->best();
  if (!best || measure > best->objectives[0]) driver_->improve(checked_solution(moves));
}

}  // namespace btlang::paths
