#include "runtime/local_search/assignment/assignment.hpp"

namespace btlang::local {

Assignment::Assignment(Tabulator& tabulator, LinearForm objective, Random& random,
                       const std::function<void(NetworkBuilder&)>& add_rules)
    : domains_(tabulator.model().domains), variables_(tabulator.variables()), states_(domains_.size()) {
  std::erase_if(variables_, [&](VariableId variable) { return domains_[variable].fixed(); });
  for (const Domain& domain : domains_) saved_.push_back(domain.min());
  std::vector<Term> constraints = tabulator.model().constraints;
  permutations_ = take_permutations(tabulator.model(), constraints, saved_, random);
  for (std::uint32_t index = 0; index < permutations_.size(); ++index) {
    for (const VariableId member : permutations_[index].members) states_[member].permutation = index;
  }
  pairs_.emplace(tabulator, constraints, objective, saved_);
  NetworkBuilder builder(tabulator);
  for (const Term constraint : constraints) builder.require(constraint);
  if (add_rules) add_rules(builder);
  network_ = std::move(builder).finish(objective, saved_);
  objective_ = network_.objective() + pairs_->objective();
}

bool Assignment::move(VariableId variable, Int value) {
  if (!allows(variable, value)) return false;
  if (Permutation* const permutation = permutation_of(variable)) {
    if (const VariableId holder = permutation->holder(value); holder != kNone) {
      if (!allows(holder, this->value(variable))) return false;
      set(holder, this->value(variable));
    }
  }
  set(variable, value);
  return true;
}

bool Assignment::swap(VariableId first, VariableId second) {
  const Int own = value(first);
  return allows(second, own) && move(first, value(second)) && move(second, own);
}

Cost Assignment::estimate() {
  network_.settle_shallow_rules();
  Cost cost = pairs_->empty() ? Cost() : pairs_->price(changes_);
  cost.penalty += network_.penalty_change();
  return cost;
}

Cost Assignment::complete(Cost estimate) {
  const double counted = network_.penalty_change();
  network_.settle();
  return {estimate.objective + static_cast<double>(network_.objective() + pairs_->objective() - objective_),
          estimate.penalty + (network_.penalty_change() - counted)};
}

void Assignment::undo() {
  for (const auto [variable, from, to] : changes_) {
    states_[variable].change = kNone;
    Permutation* const permutation = permutation_of(variable);
    if (permutation == nullptr) continue;
    if (permutation->holder(to) == variable) permutation->holder(to) = kNone;
    permutation->holder(from) = variable;
  }
  changes_.clear();
  network_.undo();
}

void Assignment::note_unsaved(VariableId variable) {
  if (!std::exchange(states_[variable].is_unsaved, true)) unsaved_.push_back(variable);
}

void Assignment::commit() {
  pairs_->commit(changes_);
  network_.commit();
  objective_ = network_.objective() + pairs_->objective();
  for (const Change& change : changes_) {
    states_[change.variable].change = kNone;
    note_unsaved(change.variable);
  }
  changes_.clear();
}

void Assignment::save() {
  for (const VariableId variable : unsaved_) {
    saved_[variable] = value(variable);
    states_[variable].is_unsaved = false;
  }
  unsaved_.clear();
}

void Assignment::replace_saved(std::span<const Int> values) {
  for (const VariableId variable : variables_) {
    saved_[variable] = values[variable];
    note_unsaved(variable);
  }
  work_ += 3 * variables_.size();
}

void Assignment::return_to_saved() {
  for (const VariableId variable : unsaved_) set(variable, saved_[variable]);
  network_.settle();
  commit();
  save();
}

}  // namespace btlang::local
