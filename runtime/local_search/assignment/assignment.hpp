#pragma once

#include <functional>

#include "runtime/local_search/assignment/pair_costs.hpp"
#include "runtime/local_search/assignment/permutation.hpp"
#include "runtime/local_search/network/network_builder.hpp"

namespace btlang::local {

// A value for each variable, with its objective and its broken constraints kept up to date. Permutations
// hold throughout, pairs are priced from tables, and a Network has the rest.
class Assignment {
 public:
  // `add_rules` may give the network more than the model's constraints.
  Assignment(Tabulator& tabulator, LinearForm objective, Random& random,
             const std::function<void(NetworkBuilder&)>& add_rules = {});

  Network& network() { return network_; }
  [[nodiscard]] const Network& network() const { return network_; }
  PairCosts& pairs() { return *pairs_; }
  [[nodiscard]] const PairCosts& pairs() const { return *pairs_; }
  // Those that can move.
  [[nodiscard]] std::span<const VariableId> variables() const { return variables_; }
  [[nodiscard]] std::size_t variable_count() const { return states_.size(); }
  [[nodiscard]] Int value(VariableId variable) const { return network_.value(variable); }
  Domain& domain(VariableId variable) { return domains_[variable]; }
  [[nodiscard]] bool allows(VariableId variable, Int value) const {
    return domains_[variable].contains(value);
  }
  Int some_value(VariableId variable, Random& random) const {
    const Domain& domain = domains_[variable];
    if (!domain.has_holes()) return random.within({domain.min(), domain.max()});
    const Int value = random.within({domain.min(), domain.max()});
    return domain.contains(value) ? value : random.within(random.among(domain.intervals()));
  }
  std::span<Permutation> permutations() { return permutations_; }
  Permutation* permutation_of(VariableId variable) {
    return states_[variable].permutation == kNone ? nullptr : &permutations_[states_[variable].permutation];
  }

  // These two are as of the last commit.
  [[nodiscard]] Int objective() const { return objective_; }
  [[nodiscard]] std::size_t broken() const { return network_.broken().size() + pairs_->broken().size(); }

  // Within a trial. Whoever sets the members of a permutation must leave them different.
  void set(VariableId variable, Int value);
  // Whoever holds that value in a permutation gets the old one. False, with no change, if a domain forbids
  // it.
  bool move(VariableId variable, Int value);
  bool swap(VariableId first, VariableId second);
  [[nodiscard]] std::span<const Change> changes() const { return changes_; }
  [[nodiscard]] bool has_moved(VariableId variable) const { return states_[variable].change != kNone; }
  // What the trial adds, as far as pairs and shallow rules tell.
  Cost estimate();
  // What it adds in all, given that estimate.
  Cost complete(Cost estimate);
  Cost price() { return complete(estimate()); }
  void undo();
  // The trial must have been priced.
  void commit();

  // Keeps the present values as the best, in time for what has changed since the last call.
  void save();
  [[nodiscard]] std::span<const Int> saved() const { return saved_; }
  // Takes a solution as the best, and leaves the present values as they are.
  void replace_saved(std::span<const Int> values);
  void return_to_saved();

  [[nodiscard]] Work work() const { return work_ + network_.work() + pairs_->work(); }
  void spend(Work work) { work_ += work; }

 private:
  struct State {
    std::uint32_t permutation = kNone;
    std::uint32_t change = kNone;  // In changes_.
    bool is_unsaved = false;
  };

  void note_unsaved(VariableId variable);

  std::vector<Domain> domains_;
  std::vector<VariableId> variables_;
  std::vector<State> states_;
  std::vector<Permutation> permutations_;
  std::optional<PairCosts> pairs_;
  Network network_;
  Int objective_ = 0;
  std::vector<Change> changes_;
  std::vector<Int> saved_;
  std::vector<VariableId> unsaved_;
  Work work_ = 0;
};

inline void Assignment::set(VariableId variable, Int value) {
  const Int before = network_.value(variable);
  if (before == value) return;
  State& state = states_[variable];
  if (state.change == kNone) {
    state.change = static_cast<std::uint32_t>(changes_.size());
    changes_.push_back({variable, before, value});
  }
  changes_[state.change].to = value;
  if (state.permutation != kNone) {
    Permutation& permutation = permutations_[state.permutation];
    if (permutation.holder(before) == variable) permutation.holder(before) = kNone;
    permutation.holder(value) = variable;
  }
  network_.assign(variable, value);
  work_ += 8;
}

}  // namespace btlang::local
