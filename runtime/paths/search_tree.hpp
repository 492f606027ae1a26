#pragma once

#include "runtime/paths/core/path_run.hpp"

namespace btlang::paths {

// The states that a search has reached, each with the one that it came from. State 0 is the start.
class SearchTree {
 public:
  explicit SearchTree(PathRun& run);

  StateTable& table() { return table_; }
  [[nodiscard]] StateId size() const { return table_.size(); }

  // Expands the states from `first`, and adds their new successors. The table may lose its index.
  void grow_from_range(StateId first, std::size_t count);
  // Expands these states. The successors' sources are positions in `sources`.
  const Successors& expand(std::span<const StateId> sources);
  // Adds those that are new, and gives the id of each.
  std::span<const StateId> add(const Successors& successors, std::span<const StateId> sources);

  void set_parent(StateId state, StateId parent) { parents_[state] = parent; }
  std::optional<StateId> first_target_from(StateId first);
  // Takes the cheapest move between each state and the next.
  Moves moves_to(StateId state);

 private:
  template <class ParentOf>
  std::span<const StateId> add_by_index(const Successors& successors, ParentOf parent_of);
  void add_by_bits(const Successors& successors);
  void switch_to_bits_if_smaller();

  PathRun* run_;
  StateTable table_;
  BigArray<StateId> parents_;
  BigArray<Word> seen_;  // A bit for every packed state there could be, once that beats the table's index.
  BigArray<Word> gathered_;
};

}  // namespace btlang::paths
