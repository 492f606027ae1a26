#pragma once

#include "runtime/local_search/assignment/repair_finder.hpp"

namespace btlang::local {

// The random moves on an Assignment. Each starts a trial, which the caller then prices, and keeps or undoes.
class Moves {
 public:
  enum class Kind : std::uint8_t {
    Change,
    Swap,
    SwapNearby,     // Of two variables that are declared close together.
    SwapBlocks,     // Of a stretch of variables in each of two rows, as days are between two people.
    FillBlock,      // One value for a stretch of variables.
    ValueChain,     // A Kempe chain: two values are exchanged across a component of conflicts.
    PositionChain,  // The same with two rows or columns of variables.
    EjectionChain,  // A change, and then any repair of what that breaks.
    Repair,         // An ejection chain that starts from a rule that is broken already.
    Regroup,        // The variables that one total counts for a value all get another.
    OpenOrClose,    // A value comes into use or goes out of it, and each variable takes its cheapest.
    // The rest are on a permutation, seen as a list of values or as the place of each item.
    Insert,
    Reverse,
    InsertPlace,
    ReversePlaces,
  };

  Moves(Assignment& assignment, Random& random);

  // Those that could serve this model.
  [[nodiscard]] std::vector<Kind> kinds() const;
  // False if the move came to nothing.
  bool make(Kind kind);

  // Goes on from the first change of a trial, by exchanging its two values on at most `length` more
  // variables.
  void follow_values(std::size_t length);
  // The same, by any repairs.
  void follow_repairs(std::size_t length);

 private:
  VariableId some_variable() { return random_->among(assignment_->variables()); }
  VariableId some_filled_variable();
  Int other_value(VariableId variable);
  VariableId partner_of(VariableId variable);
  std::optional<std::array<VariableId, 2>> unlike_pair();
  [[nodiscard]] bool is_variable(Int index) const {
    return index >= 0 && std::cmp_less(index, assignment_->variable_count());
  }

  bool change();
  bool swap_nearby();
  bool swap_blocks();
  bool fill_block();
  bool position_chain();
  bool repair();
  bool regroup();
  bool open_or_close();
  bool rearrange(bool by_place, bool reverses);

  template <class Mend>
  void follow(std::size_t length, const Mend& mend);
  std::optional<NodeId> next_broken_rule();

  Assignment* assignment_;
  Random* random_;
  RepairFinder finder_;
  std::vector<VariableId> conflicts_;
  std::vector<VariableId> forward_;  // Those of a position chain whose partners come after them.
  std::vector<Int> items_;
  std::vector<Network::Operand> priced_;  // The variables that have a table of costs in the objective.
  std::vector<bool> is_used_;
};

}  // namespace btlang::local
