#include "runtime/paths/core/path_checker.hpp"

#include <algorithm>

#include "runtime/model/hash.hpp"

namespace btlang::paths {

std::size_t PathChecker::ByState::operator()(std::size_t position) const {
  std::uint64_t hash = 0;
  for (const Int value : checker->state(position)) hash = mix_hash(hash, static_cast<std::uint64_t>(value));
  return hash;
}

bool PathChecker::ByState::operator()(std::size_t first, std::size_t second) const {
  return std::ranges::equal(checker->state(first), checker->state(second));
}

PathChecker::PathChecker(const Model& model)
    : space_(&model.state_space.value()),
      width_(model.variables.size()),
      evaluator_(model),
      start_is_allowed_(evaluator_.inside_domains(space_->start) &&
                        !evaluator_.broken_constraint(space_->start)),
      values_(space_->start),
      visited_(0, ByState{this}, ByState{this}) {
  visited_.insert(0);
}

void PathChecker::shorten_to(std::size_t steps) {
  for (; moves_.size() > steps; moves_.pop_back()) visited_.erase(moves_.size());
  values_.resize((steps + 1) * width_);
  costs_.resize(steps + 1);
}

bool PathChecker::extend(std::uint32_t move) {
  const std::size_t steps = moves_.size();
  values_.resize((steps + 2) * width_);
  const auto next = std::span(values_).last(width_);
  if (evaluator_.at_target(state(steps)) ||
      evaluator_.apply(move, state(steps), next) != MoveEvaluator::Outcome::Made ||
      evaluator_.broken_constraint(next)) {
    return false;
  }
  if (evaluator_.cost() < 0) throw NegativeCost(space_->moves[move], evaluator_.cost());
  if (!visited_.insert(steps + 1).second) return false;
  moves_.push_back(move);
  costs_.push_back(costs_.back() + evaluator_.cost());
  return true;
}

bool PathChecker::accepts(std::span<const std::uint32_t> moves) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(moves, moves_).in1 - moves.begin());
  shorten_to(shared);
  return start_is_allowed_ &&
         std::ranges::all_of(moves.subspan(shared), [&](std::uint32_t move) { return extend(move); }) &&
         evaluator_.at_target(state(moves.size()));
}

}  // namespace btlang::paths
