// An alldifferent that needs all its values is a permutation, and so has a known sum. Taking stated equations
// away from the sums of a few permutations often leaves a short equation, which propagates far better than
// those it came from. This adds them as implied constraints.
#include <algorithm>
#include <bitset>
#include <optional>

#include "runtime/model/stopping.hpp"
#include "runtime/presolve/rewrite.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostVariables = 256;
constexpr std::size_t kMostEquations = 256;
constexpr Int kLargestNumber = 1 << 30;
constexpr std::size_t kMostPermutationsAdded = 4;
constexpr std::size_t kLongestKept = 6;

// The variables in `plus`, less those in `minus`, come to the total.
struct Equation {
  std::bitset<kMostVariables> plus;
  std::bitset<kMostVariables> minus;
  Int total = 0;
  std::size_t source = 0;  // The requirement that it started from.

  Equation operator-() const { return {minus, plus, -total, source}; }
  [[nodiscard]] std::size_t length() const { return (plus | minus).count(); }
  [[nodiscard]] bool says_the_same(const Equation& other) const {
    return (plus == other.plus && minus == other.minus && total == other.total) ||
           (plus == other.minus && minus == other.plus && total == -other.total);
  }

  // Adds a multiple of a term to the left side. False if it then is no such equation.
  bool add(const Terms& terms, Int coefficient, Term term) {
    const Interval bounds = terms.bounds(term);
    if (magnitude(coefficient) != 1 || std::max(-bounds.min, bounds.max) > kLargestNumber) return false;
    if (bounds.min == bounds.max) {
      total -= coefficient * bounds.min;
      return true;
    }
    const auto operands = terms.operands(term);
    const auto numbers = terms.numbers(term);
    if (terms.op(term) == Op::Sum && operands.size() == 1 &&
        add(terms, coefficient * numbers[0], operands[0])) {
      total -= coefficient * numbers[1];
      return true;
    }
    const std::size_t variable = terms.op(term) == Op::Variable ? terms.variable_index(term) : kMostVariables;
    if (variable >= kMostVariables || plus[variable] || minus[variable]) return false;
    (coefficient < 0 ? minus : plus).set(variable);
    return true;
  }
};

// Nothing unless some variable cancels and none doubles.
std::optional<Equation> cancelling_sum(const Equation& first, const Equation& second) {
  const auto plus = first.plus | second.plus;
  const auto minus = first.minus | second.minus;
  if ((plus & minus).none() || ((first.plus & second.plus) | (first.minus & second.minus)).any())
    return std::nullopt;
  return Equation{plus & ~minus, minus & ~plus, first.total + second.total, first.source};
}

std::optional<Equation> equation_of(const Model& model, Term condition, std::size_t source) {
  const auto operands = model.terms.operands(condition);
  const auto numbers = model.terms.numbers(condition);
  const bool is_stated = model.terms.op(condition) == Op::IsZero;
  if (is_stated ? magnitude(numbers.back()) > kLargestNumber : !numbers.empty()) return std::nullopt;
  Equation equation{.total = is_stated ? -numbers.back() : 0, .source = source};
  for (std::size_t at = 0; at < operands.size(); ++at) {
    if (!equation.add(model.terms, is_stated ? numbers[at] : 1, operands[at])) return std::nullopt;
  }
  if (is_stated) return equation;
  const Domain values = values_among(model, operands);
  if (values.size() != operands.size()) return std::nullopt;
  for (const Int value : values.values()) equation.total += value;
  return equation;
}

class EquationFinder {
 public:
  EquationFinder(const Model& model, std::span<const Requirement> requirements) {
    for (std::size_t at = 0; at < requirements.size() && !has_too_many(); ++at, poll_stop()) {
      const Op op = model.terms.op(requirements[at].condition);
      if (!requirements[at].truth || (op != Op::IsZero && op != Op::AllDifferent)) continue;
      if (const auto equation = equation_of(model, requirements[at].condition, at))
        (op == Op::IsZero ? stated_ : permutations_).push_back(*equation);
    }
  }

  // From each permutation, grows a region by whichever further one leaves the shortest equation.
  std::vector<Equation> find() && {
    if (stated_.empty() || has_too_many()) return {};
    for (const Equation& first : permutations_) {
      std::optional<Equation> region = shortened(first);
      for (std::size_t added = 0; region && added <= kMostPermutationsAdded; ++added, poll_stop())
        region = grown(*region);
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool has_too_many() const { return stated_.size() + permutations_.size() > kMostEquations; }

  // Takes away each stated equation that makes it shorter, and keeps the result if it is short and new.
  Equation shortened(Equation sum) {
    for (const Equation& stated : stated_) {
      const std::optional<Equation> rest = cancelling_sum(sum, -stated);
      if (rest && rest->length() < sum.length()) sum = *rest;
    }
    const auto lacks_it = [&](const std::vector<Equation>& known) {
      return std::ranges::none_of(known, [&](const Equation& other) { return sum.says_the_same(other); });
    };
    const std::size_t length = sum.length();
    if (length != 0 && length <= kLongestKept && lacks_it(found_) && lacks_it(stated_) &&
        lacks_it(permutations_))
      found_.push_back(sum);
    return sum;
  }

  std::optional<Equation> grown(const Equation& region) {
    std::optional<Equation> best;
    for (const Equation& permutation : permutations_) {
      const std::optional<Equation> larger = cancelling_sum(region, permutation);
      if (!larger) continue;
      const Equation sum = shortened(*larger);
      if (!best || sum.length() < best->length()) best = sum;
    }
    return best;
  }

  std::vector<Equation> permutations_;
  std::vector<Equation> stated_;
  std::vector<Equation> found_;
};

}  // namespace

std::size_t add_permutation_sums(Rewriter& rewriter) {
  const std::vector<Equation> found =
      EquationFinder(rewriter.model(), rewriter.structure().requirements()).find();
  for (const Equation& equation : found) {
    std::vector<Addend> addends;
    for (std::size_t variable = 0; variable < kMostVariables; ++variable) {
      if (equation.plus[variable] || equation.minus[variable])
        addends.push_back({equation.plus[variable] ? 1 : -1, rewriter.model().variables[variable].term});
    }
    rewriter.add(rewriter.make().is_zero(addends, -equation.total), equation.source);
  }
  return found.size();
}

}  // namespace btlang
