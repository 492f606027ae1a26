#pragma once

#include <optional>
#include <vector>

#include "runtime/search/packed/value_order.hpp"
#include "runtime/store/packed/mask_distinct.hpp"

namespace btlang {

// Chooses what to branch on: a variable's value, a needed value's place, or the true one of some literals.
class Brancher {
 public:
  struct Choice {
    Range first;
    double share = 0;             // An estimate of how much of the subtree lies under `first`.
    bool only_needs_one = false;  // The decision variables are fixed already.
  };

  // All the candidates before it are fixed, so it only moves forward on the way down.
  using Cursor = std::uint32_t;

  explicit Brancher(PackedStore& store);

  void begin(const Request& request, bool counting);

  // Nothing if every variable is fixed.
  std::optional<Choice> choose(Cursor& cursor);

  // Ranges that share out the store's solutions, at most `most` of them for a variable. None if the decision
  // variables are fixed. Only before `begin`.
  std::vector<Range> divide(std::uint64_t most);

  // After the store has failed to propagate.
  void learn_from_failure();

 private:
  using Permutation = std::vector<AlignedItem>;

  struct Way {
    Lit lit;
    Range range;
  };

  // The narrowest question found so far.
  struct Question {
    std::uint64_t ways = 0;
    std::uint32_t variable = 0;
    const Permutation* permutation = nullptr;
    unsigned place = 0;
    const std::vector<Way>* group = nullptr;
  };

  void add_permutation(const AllDifferent& different);
  void add_group(const AtMostOne& group, std::vector<bool>& grouped);
  [[nodiscard]] bool may_come_first(Var var) const;

  std::optional<Choice> follow_phases(Cursor& cursor);
  [[nodiscard]] double priority(View item, SearchPhase::Pick pick) const;

  Question ask_about_decisions(Cursor& cursor);
  Question best_variable(Cursor& cursor, Cursor end);
  void consider(const Permutation& permutation, Question& best);
  void consider(const std::vector<Way>& group, Question& best);
  // Until the visitor returns false. For a question about a permutation or a group.
  template <class Visit>
  void for_each_way(const Question& question, const Visit& visit) const;
  [[nodiscard]] Choice choice_of(Range first, bool only_needs_one) const;

  PackedStore* store_;
  ValueOrder values_;
  bool has_helpers_ = false;
  bool follows_phases_ = false;
  bool may_repeat_ = false;  // Whether two solutions may differ in helper variables alone.

  // The items of each phase, then the decision variables, then those of them in groups, then the others.
  std::vector<View> candidates_;
  std::vector<Cursor> phase_ends_;
  Cursor decisions_start_ = 0;
  Cursor grouped_start_ = 0;
  Cursor helpers_start_ = 0;
  Cursor defined_start_ = 0;

  std::vector<Permutation> permutations_;
  std::vector<std::vector<Way>> groups_;
  std::vector<float> blame_;  // For each variable, 1 and the failures that it had a part in.
};

}  // namespace btlang
