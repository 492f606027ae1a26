#pragma once

#include <vector>

#include "runtime/search/dfs/dom_wdeg.hpp"
#include "runtime/store/packed/mask_distinct.hpp"

namespace btlang {

// What search can branch on, so that each solution lies in exactly one branch: a variable's value, the place
// of a value that a permutation needs, or the true literal of an exactly-one constraint.
class Branchings {
 public:
  // Everything before it is settled, so it only moves forward on the way down.
  struct Cursor {
    std::uint32_t variable = 0;
    std::uint32_t permutation = 0;
    std::uint32_t group = 0;
  };

  struct Branching {
    enum class Kind : std::uint8_t { None, Value, Place, Literal };

    Kind kind = Kind::None;
    std::uint32_t subject = 0;  // The variable, permutation or group.
    std::uint32_t place = 0;    // The needed value, as a bit of the permutation's masks.
    std::uint64_t ways = UINT64_MAX;
  };

  // With `only_decisions`, no place or literal is about a variable that compiling added.
  explicit Branchings(PackedStore& store, bool only_decisions = false);

  // The one with fewest branches, which hold different solutions. None once the decision variables are fixed.
  Branching on_decisions(Cursor& cursor);
  // After that, one on a variable that need only have some value.
  Branching on_the_rest(Cursor& cursor);

  // Only for a branching on a place or a literal.
  [[nodiscard]] Range branch(const Branching& branching, std::uint64_t index) const;

  // Whether branching on it before the decision variables still finds each solution once.
  [[nodiscard]] bool may_come_first(Var var) const;

  DomWdeg& variables() { return variables_; }

 private:
  struct Group {
    std::vector<Range> members;
    std::size_t possible = 0;  // In the block: a bit for each.
  };

  // Returns each variable's tier.
  std::vector<DomWdeg::Tier> add_constraints();
  void add_permutation(const AllDifferent& different);
  void add_group(const AtMostOne& group, std::vector<DomWdeg::Tier>& tiers);

  Branching best_variable(Cursor& cursor, DomWdeg::Tier last);
  [[nodiscard]] std::span<const Mask> possible_members(const Group& group) const;
  // These two return whether it is still open.
  bool consider_permutation(std::uint32_t index, Branching& best);
  bool consider_group(std::uint32_t index, Branching& best);

  PackedStore* store_;
  bool decisions_first_;
  std::vector<std::vector<AlignedItem>> permutations_;
  std::vector<Group> groups_;
  DomWdeg variables_;  // Last, as making it fills those above.
};

}  // namespace btlang
