#pragma once

#include <deque>
#include <unordered_map>

#include "runtime/local_search/model/local_model.hpp"

namespace btlang::local {

// A function of one variable, with an entry for each value from its least to its greatest.
struct UnaryTable {
  UnaryTable(Int least, std::vector<Int> entries);

  Int operator()(Int value) const { return values[static_cast<std::size_t>(value - first)]; }

  Int first;
  std::vector<Int> values;
  Interval range;
  Int usual = 0;                          // The entry that most values have, if there is one.
  std::vector<std::uint32_t> exceptions;  // Where the others stand.
};

// Knows which terms depend on one or two variables alone, and writes those out as tables. Terms of the same
// shape, which differ only in their variables, share a table.
class Tabulator {
 public:
  static constexpr std::uint64_t kWidestTable = 4096;

  explicit Tabulator(const LocalModel& model);

  [[nodiscard]] const LocalModel& model() const { return *model_; }
  [[nodiscard]] std::uint32_t uses(Term term) const { return uses_[term.id]; }
  [[nodiscard]] std::uint64_t width(VariableId variable) const {
    return static_cast<std::uint64_t>(model_->domains[variable].max() - model_->domains[variable].min()) + 1;
  }
  // The variables that the constraints and the objective depend on.
  [[nodiscard]] std::vector<VariableId> variables() const;

  // The only variable of a term, if it has just one.
  [[nodiscard]] std::optional<VariableId> sole_variable(Term term) const {
    const auto [first, second] = supports_[term.id];
    return first < kMany && second == kNone ? std::optional(first) : std::nullopt;
  }
  // The same, if that variable is narrow enough for a table.
  [[nodiscard]] std::optional<VariableId> narrow_variable(Term term) const {
    const auto variable = sole_variable(term);
    return variable && width(*variable) <= kWidestTable ? variable : std::nullopt;
  }
  // The variables of a term, in rising order, if it has just two.
  [[nodiscard]] std::optional<std::array<VariableId, 2>> variable_pair(Term term) const {
    return supports_[term.id][1] < kMany ? std::optional(supports_[term.id]) : std::nullopt;
  }
  [[nodiscard]] std::uint64_t shape(Term term) const { return shapes_[term.id]; }

  // For a term with a sole variable.
  const UnaryTable& unary(Term term);
  // For a term with a pair of variables: a row for each value of the first.
  std::vector<Int> binary(Term term);

 private:
  static constexpr std::uint32_t kMany = kNone - 1;

  void describe(Term term);
  const std::vector<Int>& spread(Term term, std::array<VariableId, 2> pair,
                                 std::unordered_map<std::uint32_t, std::vector<Int>>& known);
  template <class Entries>
  std::vector<Int> apply(Term term, std::size_t size, const Entries& entries_of);

  const LocalModel* model_;
  std::vector<std::uint32_t> uses_;
  std::vector<std::array<VariableId, 2>> supports_;
  std::vector<std::uint64_t> shapes_;
  std::unordered_map<std::uint64_t, UnaryTable> tables_;
  std::size_t entries_ = 0;
};

}  // namespace btlang::local
