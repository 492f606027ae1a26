#include "runtime/paths/lanes/expander.hpp"

#include "runtime/model/move_evaluator.hpp"
#include "runtime/paths/lanes/state_programs.hpp"

namespace btlang::paths {

bool may_cost_below_zero(const Model& model) {
  return std::ranges::any_of(model.state_space.value().moves,
                             [&](const Move& move) { return model.terms.bounds(move.cost).min < 0; });
}

Expander::Expander(const Model& model, MemoryBudget& budget, bool keeps_costs, InstructionSet set)
    : space_(&model.state_space.value()),
      layout_(model),
      checks_costs_(keeps_costs && may_cost_below_zero(model)),
      moves_(compile_moves(model, layout_, keeps_costs), set),
      target_(compile_conditions(model, layout_, std::array{space_->target}), set),
      successors_(budget, layout_.words(), keeps_costs) {
  if (!model.constraints.empty())
    constraints_.emplace(compile_conditions(model, layout_, constraint_conditions(model)), set);
}

const Successors& Expander::expand(const Word* states, std::size_t count, std::uint32_t first_source) {
  successors_.resize(0);
  for (std::uint32_t first = 0; first < count; first += kLanes) {
    moves_.expand(states + first * layout_.words(), std::min(kLanes, count - first), first_source + first,
                  successors_);
  }
  if (constraints_) constraints_->filter(successors_);
  for (std::size_t at = 0; checks_costs_ && at < successors_.size(); ++at) {
    if (successors_.cost(at) < 0)
      throw NegativeCost(space_->moves[successors_.move(at)], successors_.cost(at));
  }
  return successors_;
}

}  // namespace btlang::paths
