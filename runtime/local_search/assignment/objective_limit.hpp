#pragma once

#include "runtime/local_search/assignment/assignment.hpp"

namespace btlang::local {

// Asks an Assignment to beat an objective. A maximum, or a count of the bins or colours in use, hardly ever
// changes with one move, so each is restated as rules that say how near it is.
class ObjectiveLimit {
 public:
  explicit ObjectiveLimit(const LocalModel& model);

  void add_rules(NetworkBuilder& builder);
  // Whether rules stand for the limit. If not, the search must compare the objective with it itself.
  [[nodiscard]] bool is_restated() const { return !items_.empty() || !charges_.empty(); }
  // From an assignment that is a solution, asks for an objective of at most `limit`.
  void impose(Int limit, Assignment& assignment, Random& random);
  // Whether the limit leaves no variable this value, as with a colour that is out of use.
  [[nodiscard]] bool closes(Int value) const { return closed_.contains(value); }

 private:
  // A condition that costs something where its total is above 0.
  struct Charge {
    LinearForm total;
    std::optional<Int> value;  // The one whose takers the total counts, if that is all it does.
    NodeId rule = kNone;
  };
  // An item of a maximum.
  struct Item {
    LinearForm value;
    NodeId rule = kNone;
    std::optional<VariableId> variable;
  };

  void cap(VariableId variable, Int most, Assignment& assignment, Random& random) const;

  std::vector<Charge> charges_;
  std::vector<Item> items_;
  Domain closed_;
  Int factor_ = 1;  // The objective is the maximum of the items times this, plus the offset.
  Int offset_ = 0;
};

}  // namespace btlang::local
