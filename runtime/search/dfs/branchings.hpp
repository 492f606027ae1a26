#pragma once

#include <vector>

#include "runtime/search/dfs/dom_wdeg.hpp"
#include "runtime/store/packed/mask_distinct.hpp"

namespace btlang {

// The questions with exactly one answer that search can branch on: a variable's value, a needed value's
// place, or the true one of some literals.
class Questions {
 public:
  // Everything before it is settled, so it only moves forward on the way down.
  struct Cursor {
    std::uint32_t variable = 0;
    std::uint32_t permutation = 0;
    std::uint32_t group = 0;
  };

  struct Question {
    enum class Kind : std::uint8_t { None, Value, Place, Literal };

    Kind kind = Kind::None;
    std::uint32_t subject = 0;  // The variable, permutation or group.
    std::uint32_t place = 0;    // The needed value, as a bit of the permutation's masks.
    std::uint64_t ways = UINT64_MAX;
  };

  // With `only_decisions`, no place or literal is about a variable that compiling added.
  explicit Questions(PackedStore& store, bool only_decisions = false);

  // The narrowest one whose answers give different solutions. None once the decision variables are fixed.
  Question about_decisions(Cursor& cursor);
  // After that: one about a variable that need only have some value.
  Question about_the_rest(Cursor& cursor);

  // Only for a question about a place or a literal.
  [[nodiscard]] Range answer(const Question& question, std::uint64_t index) const;

  // Whether branching on it before the decision variables still finds each solution once.
  [[nodiscard]] bool may_come_first(Var var) const;

  VariableChoice& variables() { return variables_; }

 private:
  struct Group {
    std::vector<Range> members;
    std::size_t possible = 0;  // In the block: a bit for each.
  };

  // Returns each variable's tier.
  std::vector<VariableChoice::Tier> add_constraints();
  void add_permutation(const AllDifferent& different);
  void add_group(const AtMostOne& group, std::vector<VariableChoice::Tier>& tiers);

  Question best_variable(Cursor& cursor, VariableChoice::Tier last);
  [[nodiscard]] std::span<const Mask> possible_members(const Group& group) const;
  // These two return whether it is still open.
  bool consider_permutation(std::uint32_t index, Question& best);
  bool consider_group(std::uint32_t index, Question& best);

  PackedStore* store_;
  bool decisions_first_;
  std::vector<std::vector<AlignedItem>> permutations_;
  std::vector<Group> groups_;
  VariableChoice variables_;  // Last, as making it fills those above.
};

}  // namespace btlang
