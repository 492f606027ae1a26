// The constraints that terms compile to. Views that a constraint reads value by value (marked "by value")
// are never negated. Any constraint may hold one variable twice. `inputs` gives all that a constraint reads.
#pragma once

#include <span>
#include <tuple>
#include <variant>
#include <vector>

#include "runtime/compile/literal.hpp"
#include "runtime/model/clique_cover.hpp"
#include "runtime/model/stopping.hpp"
#include "runtime/model/term.hpp"

namespace btlang {

// Many clauses, stored flat.
class ClauseList {
 public:
  void add(std::span<const Lit> clause) {
    reserve_polling(lits_, lits_.size() + clause.size());
    lits_.insert(lits_.end(), clause.begin(), clause.end());
    push_polling(starts_, static_cast<std::uint32_t>(lits_.size()));
  }
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  std::span<const Lit> operator[](std::size_t index) const {
    return {lits_.data() + starts_[index], lits_.data() + starts_[index + 1]};
  }

 private:
  std::vector<Lit> lits_;
  std::vector<std::uint32_t> starts_{0};
};

// first != second + gap, by value, on two different variables.
struct Differs {
  Var first;
  Var second;
  Int gap = 0;
};

struct AtMostOne {
  std::vector<Lit> lits;
  bool exactly = false;
  [[nodiscard]] auto inputs() const { return std::tie(lits); }
};

struct WeightedVar {
  Int weight;
  Var var;
};

struct WeightedLit {
  Int weight;
  Lit lit;
};

// Every weight is positive, and no variable or atom stands twice.
struct LinearSum {
  std::vector<WeightedVar> vars;
  std::vector<WeightedLit> lits;

  [[nodiscard]] std::size_t size() const { return vars.size() + lits.size(); }
};

// If `condition` holds, the sum stands in that relation to `bound`.
struct Linear {
  enum class Relation : std::uint8_t { AtMost, Equal, NotEqual };

  LinearSum sum;
  Relation relation = Relation::AtMost;
  Lit condition = kTrueLit;
  Wide bound = 0;
  [[nodiscard]] auto inputs() const { return std::tie(sum.vars, sum.lits, condition); }
};

struct AllDifferent {
  std::vector<View> items;  // By value.
  // If not empty, these are all the values that the items can take, and each needs a place.
  std::vector<Int> needed_values;
  [[nodiscard]] auto inputs() const { return std::tie(items); }
};

// forward[i] == j exactly where backward[j] == i. By value, and inside 0..<size already.
struct Inverse {
  std::vector<View> forward;
  std::vector<View> backward;
  [[nodiscard]] auto inputs() const { return std::tie(forward, backward); }
};

// The items, different variables read by value, equal one of the rows.
struct Table {
  std::vector<Var> items;
  std::vector<Int> rows;  // One after the other, none twice.
  [[nodiscard]] auto inputs() const { return std::tie(items); }
};

// result == values[index], both by value. The index is inside the keys already.
struct Lookup {
  View index;
  std::vector<Int> values;
  View result;
  [[nodiscard]] auto inputs() const { return std::tie(index, result); }
};

// result == items[index], all by value. The index is inside the keys already.
struct Element {
  View index;
  std::vector<View> items;
  View result;
  [[nodiscard]] auto inputs() const { return std::tie(index, items, result); }
};

struct Maximum {
  std::vector<View> items;
  View result;
  [[nodiscard]] auto inputs() const { return std::tie(items, result); }
};

// No factor is ever negative.
struct Product {
  View left;
  View right;
  View result;
  [[nodiscard]] auto inputs() const { return std::tie(left, right, result); }
};

// The result is what the Model's evaluator makes of the operands, for an operation with no better form.
struct Function {
  Term term;  // Gives the operation and its numbers.
  std::vector<View> operands;
  View result;
  [[nodiscard]] auto inputs() const { return std::tie(operands, result); }
};

// No short cycle. `next` is by value, inside the keys, and under an AllDifferent of its own.
struct Circuit {
  std::vector<View> next;
  bool may_skip = false;
  [[nodiscard]] auto inputs() const { return std::tie(next); }
};

// Sums of a few of its times, or of all its demands, fit an Int. Nothing but a start is ever negative.
struct Task {
  View start;
  View length;
  View demand;
  [[nodiscard]] auto inputs() const { return std::tie(start, length, demand); }
};

struct Cumulative {
  std::vector<Task> tasks;
  View capacity;
  [[nodiscard]] auto inputs() const { return std::tie(tasks, capacity); }
};

// Reasons about sets of tasks that each pair's order, stated elsewhere, does not.
struct Disjunctive {
  std::vector<Task> tasks;
  [[nodiscard]] auto inputs() const { return std::tie(tasks); }
};

struct Connected {
  std::vector<Lit> on;
  std::vector<Edge> edges;
  [[nodiscard]] auto inputs() const { return std::tie(on); }
};

// The used edges lie in one cycle. That each node has degree 0 or 2, and some edge is used, is stated
// elsewhere.
struct SingleLoop {
  std::vector<Lit> used;
  std::vector<Edge> edges;
  [[nodiscard]] auto inputs() const { return std::tie(used); }
};

using Primitive = std::variant<AtMostOne, Linear, AllDifferent, Inverse, Table, Lookup, Element, Maximum,
                               Product, Function, Circuit, Cumulative, Disjunctive, Connected, SingleLoop>;

}  // namespace btlang
