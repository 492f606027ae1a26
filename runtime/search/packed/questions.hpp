#pragma once

#include <vector>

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

  explicit Questions(PackedStore& store);

  // The narrowest one whose answers give different solutions. None once the decision variables are fixed.
  Question about_decisions(Cursor& cursor);
  // After that: one about a variable that need only have some value.
  Question about_the_rest(Cursor& cursor);

  // Only for a question about a place or a literal.
  [[nodiscard]] Range answer(const Question& question, std::uint64_t index) const;

  // Whether branching on it before the decision variables still finds each solution once.
  [[nodiscard]] bool may_come_first(Var var) const;

  // It starts at 1, and grows with each failure that the variable had a part in. More means sooner.
  [[nodiscard]] float blame(std::uint32_t variable) const { return blame_[variable]; }
  void learn_from_failure();
  void set_blame(const std::vector<float>& blame) { blame_ = blame; }

 private:
  struct Group {
    std::vector<Range> members;
    std::size_t possible = 0;  // In the block: a bit for each.
  };

  void add_permutation(const AllDifferent& different);
  void add_group(const AtMostOne& group, std::vector<bool>& grouped);

  Question best_variable(std::uint32_t& cursor, std::size_t end);
  [[nodiscard]] std::span<const Mask> possible_members(const Group& group) const;
  // These two return whether it is still open.
  bool consider_permutation(std::uint32_t index, Question& best);
  bool consider_group(std::uint32_t index, Question& best);

  PackedStore* store_;
  bool has_helpers_;
  // The decision variables, those of them in groups last, then the helpers, then the others.
  std::vector<std::uint32_t> variables_;
  std::size_t grouped_start_ = 0;
  std::size_t helpers_start_ = 0;
  std::size_t defined_start_ = 0;
  std::vector<std::vector<AlignedItem>> permutations_;
  std::vector<Group> groups_;

  std::vector<float> blame_;
};

}  // namespace btlang
