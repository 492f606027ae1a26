// The sums and comparisons of TermBuilder.
#include <algorithm>
#include <array>
#include <numeric>

#include "runtime/model/term_builder.hpp"

namespace btlang {
namespace {

// A longer sum stays a term of its own inside another, so that a running total is not quadratic.
constexpr std::size_t kLongestOpenedSum = 8;
// Leaves room to add and negate such sums in 128 bits.
constexpr Wide kMaxWideSum = Wide{1} << 124U;

bool scales_safely(Int coefficient, std::span<const Int> numbers) {
  return std::ranges::all_of(
      numbers, [&](Int number) { return magnitude(Wide{coefficient} * number) <= kMaxMagnitude; });
}

Wide bounded(Wide sum) {
  if (magnitude(sum) > kMaxWideSum) throw Overflow();
  return sum;
}

}  // namespace

// Fills addends_, sorted and without constants or repeats, and returns the new offset.
Wide TermBuilder::normalise(std::span<const Addend> addends, Wide offset) {
  addends_.clear();
  for (const auto [coefficient, term] : addends) {
    const Op op = terms_->op(term);
    if (op == Op::Constant) {
      offset = bounded(offset + Wide{coefficient} * terms_->bounds(term).min);
    } else if (op == Op::Sum && terms_->operands(term).size() <= kLongestOpenedSum &&
               scales_safely(coefficient, terms_->numbers(term))) {
      const auto inner = terms_->operands(term);
      const auto numbers = terms_->numbers(term);
      for (std::size_t at = 0; at < inner.size(); ++at)
        addends_.push_back({coefficient * numbers[at], inner[at]});
      offset += Wide{coefficient} * numbers.back();
    } else {
      addends_.push_back({checked(coefficient), term});
    }
  }
  if (!std::ranges::is_sorted(addends_, {}, &Addend::term)) std::ranges::sort(addends_, {}, &Addend::term);
  std::size_t kept = 0;
  for (const Addend addend : addends_) {
    if (kept > 0 && addends_[kept - 1].term == addend.term) {
      addends_[kept - 1].coefficient = checked(Wide{addends_[kept - 1].coefficient} + addend.coefficient);
    } else {
      addends_[kept++] = addend;
    }
    if (addends_[kept - 1].coefficient == 0) --kept;
  }
  addends_.resize(kept);
  return offset;
}

TermBuilder::WideBounds TermBuilder::linear_bounds(Wide offset) const {
  WideBounds total{offset, offset};
  Wide reach = 0;
  for (const auto [coefficient, term] : addends_) {
    const Wide at_min = Wide{coefficient} * terms_->bounds(term).min;
    const Wide at_max = Wide{coefficient} * terms_->bounds(term).max;
    reach = bounded(reach + std::max(magnitude(at_min), magnitude(at_max)));
    total.min += std::min(at_min, at_max);
    total.max += std::max(at_min, at_max);
  }
  return total;
}

Int TermBuilder::divide_by_common_factor() {
  Int factor = 0;
  for (const Addend addend : addends_) {
    factor = magnitude(addend.coefficient) == 1 ? 1 : std::gcd(factor, addend.coefficient);
    if (factor == 1) return 1;
  }
  for (Addend& addend : addends_) addend.coefficient /= factor;
  return factor;
}

Term TermBuilder::linear(Op op, Wide offset, Interval bounds) {
  // An offset past 64 bits goes in as a multiple of a large constant.
  if (magnitude(offset) > kMaxMagnitude) {
    const Wide large = offset / kMaxMagnitude;
    addends_.push_back({checked(large), constant(kMaxMagnitude)});
    offset -= large * kMaxMagnitude;
  }
  operands_.clear();
  numbers_.clear();
  for (const auto [coefficient, term] : addends_) {
    operands_.push_back(term);
    numbers_.push_back(coefficient);
  }
  numbers_.push_back(static_cast<Int>(offset));
  return terms_->intern(op, operands_, numbers_, bounds);
}

Term TermBuilder::sum(std::span<const Addend> addends, Int offset) {
  const Wide total_offset = normalise(addends, offset);
  if (addends_.empty()) return constant(checked(total_offset));
  if (addends_.size() == 1 && addends_[0].coefficient == 1 && total_offset == 0) return addends_[0].term;
  const auto [min, max] = linear_bounds(total_offset);
  return linear(Op::Sum, total_offset, {checked(min), checked(max)});
}

Term TermBuilder::plus(Term left, Term right) { return sum(std::array{Addend{1, left}, Addend{1, right}}); }

Term TermBuilder::minus(Term left, Term right) { return sum(std::array{Addend{1, left}, Addend{-1, right}}); }

Term TermBuilder::affine(Int coefficient, Term term, Int offset) {
  return sum(std::array{Addend{coefficient, term}}, offset);
}

Term TermBuilder::at_most_zero(std::span<const Addend> addends, Wide offset) {
  offset = normalise(addends, offset);
  const auto [min, max] = linear_bounds(offset);
  if (max <= 0 || min > 0) return truth(max <= 0);
  if (const Int factor = divide_by_common_factor(); factor != 1) offset = ceil_div<Wide>(offset, factor);
  if (addends_.size() == 1 && terms_->is_condition(addends_[0].term)) {
    return addends_[0].coefficient < 0 ? addends_[0].term : negation(addends_[0].term);
  }
  return linear(Op::AtMost, offset, {0, 1});
}

Term TermBuilder::is_zero(std::span<const Addend> addends, Wide offset) {
  offset = normalise(addends, offset);
  const auto [min, max] = linear_bounds(offset);
  if (min > 0 || max < 0 || min == max) return truth(min == 0 && max == 0);
  if (const Int factor = divide_by_common_factor(); factor != 1) {
    if (offset % factor != 0) return truth(false);
    offset /= factor;
  }
  if (addends_[0].coefficient < 0) {
    for (Addend& addend : addends_) addend.coefficient = -addend.coefficient;
    offset = -offset;
  }
  if (addends_.size() == 1 && terms_->is_condition(addends_[0].term)) {
    return offset != 0 ? addends_[0].term : negation(addends_[0].term);
  }
  return linear(Op::IsZero, offset, {0, 1});
}

Term TermBuilder::less_equal(Term left, Term right) {
  return at_most_zero(std::array{Addend{1, left}, Addend{-1, right}}, 0);
}

Term TermBuilder::less(Term left, Term right) {
  return at_most_zero(std::array{Addend{1, left}, Addend{-1, right}}, 1);
}

Term TermBuilder::equal(Term left, Term right) {
  return is_zero(std::array{Addend{1, left}, Addend{-1, right}}, 0);
}

}  // namespace btlang
