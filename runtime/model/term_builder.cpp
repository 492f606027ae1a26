#include "runtime/model/term_builder.hpp"

#include <algorithm>
#include <array>

#include "runtime/model/meaning.hpp"
#include "runtime/model/term_bounds.hpp"

namespace btlang {
namespace {

// A longer junction stays a term of its own inside another, so that a chain of them is not quadratic.
constexpr std::size_t kLongestOpenedJunction = 8;
constexpr Interval kTruth{0, 1};

void sort_without_repeats(std::vector<Term>& terms) {
  std::ranges::sort(terms);
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
}

Interval hull(Interval first, Interval second) {
  return {std::min(first.min, second.min), std::max(first.max, second.max)};
}

}  // namespace

Term TermBuilder::constant(Int value) {
  if (value == 0 || value == 1) return truth(value == 1);
  return terms_->intern(Op::Constant, {}, std::array{checked(value)}, {value, value});
}

Term TermBuilder::fold_or_intern(Op op, std::span<const Term> operands, std::span<const Int> numbers,
                                 Interval bounds) {
  if (std::ranges::all_of(operands, [&](Term each) { return terms_->op(each) == Op::Constant; })) {
    std::vector<Int> values;
    values.reserve(operands.size());
    for (const Term operand : operands) values.push_back(terms_->bounds(operand).min);
    return constant(meaning(*terms_, op, values, numbers));
  }
  if (bounds.min == bounds.max) return constant(bounds.min);
  return terms_->intern(op, operands, numbers, {checked(bounds.min), checked(bounds.max)});
}

Term TermBuilder::member(Term term, const Domain& set) {
  const Domain possible(terms_->bounds(term).min, terms_->bounds(term).max);
  const Domain inside = set.intersection(possible);
  if (inside.empty() || inside == possible) return truth(!inside.empty());
  if (inside.fixed()) return equal(term, constant(inside.min()));
  if (!inside.has_holes() && inside.min() == possible.min()) return less_equal(term, constant(inside.max()));
  if (!inside.has_holes() && inside.max() == possible.max()) return less_equal(constant(inside.min()), term);
  numbers_.clear();
  for (const Interval each : inside.intervals()) numbers_.insert(numbers_.end(), {each.min, each.max});
  return terms_->intern(Op::Member, std::array{term}, numbers_, kTruth);
}

Term TermBuilder::negation(Term condition) {
  if (terms_->op(condition) == Op::Not) return terms_->operands(condition)[0];
  return fold_or_intern(Op::Not, std::array{condition}, {}, kTruth);
}

Term TermBuilder::junction(Op op, std::span<const Term> conditions) {
  const Term neutral = truth(op == Op::And);
  const Term deciding = truth(op != Op::And);
  operands_.clear();
  for (const Term condition : conditions) {
    if (condition == deciding) return deciding;
    const auto inner = terms_->operands(condition);
    if (terms_->op(condition) == op && inner.size() <= kLongestOpenedJunction) {
      operands_.insert(operands_.end(), inner.begin(), inner.end());
    } else if (condition != neutral) {
      operands_.push_back(condition);
    }
  }
  sort_without_repeats(operands_);
  if (operands_.size() <= 1) return operands_.empty() ? neutral : operands_[0];
  return terms_->intern(op, operands_, {}, kTruth);
}

Term TermBuilder::odd_number_of(std::span<const Term> conditions) {
  std::vector<Term> open;
  bool flipped = false;
  for (const Term condition : conditions) {
    const bool negated = terms_->op(condition) == Op::Not;
    flipped = flipped != (negated || condition == Terms::kTrue);
    if (terms_->op(condition) != Op::Constant) open.push_back(negated ? negation(condition) : condition);
  }
  std::ranges::sort(open);
  const Term odd = open.size() == 1 ? open[0] : fold_or_intern(Op::Xor, open, {}, kTruth);
  return flipped ? negation(odd) : odd;
}

Term TermBuilder::both(Term left, Term right) { return all_of(std::array{left, right}); }

Term TermBuilder::either(Term left, Term right) { return any_of(std::array{left, right}); }

Term TermBuilder::arithmetic(Op op, std::span<const Term> operands) {
  std::vector<Interval> bounds;
  bounds.reserve(operands.size());
  for (const Term operand : operands) bounds.push_back(terms_->bounds(operand));
  return fold_or_intern(op, operands, {}, result_bounds(op, bounds));
}

Term TermBuilder::product(Term left, Term right) {
  if (const auto factor = terms_->constant_value(left)) return affine(*factor, right);
  if (const auto factor = terms_->constant_value(right)) return affine(*factor, left);
  if (terms_->is_condition(left) && terms_->is_condition(right)) return both(left, right);
  if (left == right) return arithmetic(Op::Power, std::array{left, constant(2)});
  return arithmetic(Op::Product, std::array{std::min(left, right), std::max(left, right)});
}

Term TermBuilder::quotient(Term dividend, Term divisor) {
  if (terms_->is_condition(divisor)) return dividend;
  return arithmetic(Op::Quotient, std::array{dividend, divisor});
}

Term TermBuilder::remainder(Term dividend, Term divisor) {
  return arithmetic(Op::Remainder, std::array{dividend, divisor});
}

Term TermBuilder::power(Term base, Term exponent) {
  if (terms_->constant_value(exponent) == 1) return base;
  return arithmetic(Op::Power, std::array{base, exponent});
}

Term TermBuilder::abs(Term term) {
  if (terms_->bounds(term).min >= 0) return term;
  if (terms_->bounds(term).max <= 0) return affine(-1, term);
  // One form for |a - b| and |b - a|.
  if (terms_->op(term) == Op::Sum && terms_->numbers(term)[0] < 0) term = affine(-1, term);
  return arithmetic(Op::Abs, std::array{term});
}

Term TermBuilder::extreme(Op op, std::span<const Term> items) {
  if (std::ranges::all_of(items, [&](Term item) { return terms_->is_condition(item); })) {
    return junction(op == Op::Min ? Op::And : Op::Or, items);
  }
  std::vector<Term> distinct(items.begin(), items.end());
  sort_without_repeats(distinct);
  return distinct.size() == 1 ? distinct[0] : arithmetic(op, distinct);
}

Term TermBuilder::choice(Term condition, Term then, Term otherwise) {
  if (condition == Terms::kTrue || then == otherwise) return then;
  if (condition == Terms::kFalse) return otherwise;
  const Interval first = terms_->bounds(then);
  const Interval second = terms_->bounds(otherwise);
  if (then == Terms::kTrue && otherwise == Terms::kFalse) return condition;
  if (then == Terms::kFalse && otherwise == Terms::kTrue) return negation(condition);
  if (const Wide step = Wide{first.min} - second.min;
      first.min == first.max && second.min == second.max && magnitude(step) <= kMaxMagnitude) {
    return affine(static_cast<Int>(step), condition, second.min);
  }
  return fold_or_intern(Op::Choice, std::array{condition, then, otherwise}, {}, hull(first, second));
}

Term TermBuilder::element(Term index, std::span<const Term> items) {
  const Int last_key = std::ssize(items) - 1;
  const Int first = std::clamp<Int>(terms_->bounds(index).min, 0, last_key);
  const Int last = std::clamp<Int>(terms_->bounds(index).max, 0, last_key);
  if (first == last) return items[first];
  if (std::ranges::all_of(items, [&](Term item) { return terms_->op(item) == Op::Constant; })) {
    std::vector<Int> values;
    values.reserve(items.size());
    for (const Term item : items) values.push_back(terms_->bounds(item).min);
    return lookup(index, constants(ConstantTable(std::move(values))));
  }
  Interval bounds = terms_->bounds(items[first]);
  for (Int key = first; key <= last; ++key) bounds = hull(bounds, terms_->bounds(items[key]));
  operands_.assign(1, index);
  operands_.insert(operands_.end(), items.begin(), items.end());
  return fold_or_intern(Op::Element, operands_, {}, bounds);
}

Term TermBuilder::lookup(Term index, TableId items) {
  const Interval bounds = terms_->table(items).bounds();
  return fold_or_intern(Op::Lookup, std::array{index}, std::array<Int, 1>{items.id}, bounds);
}

TableId TermBuilder::in_order(TableId rows, std::size_t width, std::size_t key_width) {
  std::optional<ConstantTable> sorted = terms_->table(rows).sorted(width, key_width);
  return sorted ? constants(std::move(*sorted)) : rows;
}

Term TermBuilder::table(std::span<const Term> items, TableId rows) {
  if (terms_->table(rows).size() == 0 || items.empty()) return truth(terms_->table(rows).size() != 0);
  return fold_or_intern(Op::Table, items, std::array<Int, 1>{in_order(rows, items.size(), items.size()).id},
                        kTruth);
}

Term TermBuilder::global(Op op, std::span<const Term> operands, std::span<const Int> numbers) {
  if (op == Op::AllDifferent && operands.size() < 2) return truth(true);
  if (operation(op).numbers != Operation::Numbers::Automaton)
    return fold_or_intern(op, operands, numbers, kTruth);
  std::vector<Int> restated(numbers.begin(), numbers.end());
  restated[0] = in_order({static_cast<std::uint32_t>(numbers[0])}, 3, 2).id;
  return fold_or_intern(op, operands, restated, kTruth);
}

Term TermBuilder::with_operands(Term original, std::span<const Term> operands) {
  const Op op = terms_->op(original);
  const std::vector<Int> numbers(terms_->numbers(original).begin(), terms_->numbers(original).end());
  const auto addends = [&] {
    std::vector<Addend> result;
    result.reserve(operands.size());
    for (std::size_t at = 0; at < operands.size(); ++at) result.push_back({numbers[at], operands[at]});
    return result;
  };
  const auto table_id = [&] { return TableId{static_cast<std::uint32_t>(numbers[0])}; };
  switch (op) {
    case Op::Sum: return sum(addends(), numbers.back());
    case Op::AtMost: return at_most_zero(addends(), numbers.back());
    case Op::IsZero: return is_zero(addends(), numbers.back());
    case Op::Member: return member(operands[0], terms_->member_set(original));
    case Op::Not: return negation(operands[0]);
    case Op::And:
    case Op::Or: return junction(op, operands);
    case Op::Xor: return odd_number_of(operands);
    case Op::Product: return product(operands[0], operands[1]);
    case Op::Quotient: return quotient(operands[0], operands[1]);
    case Op::Remainder: return remainder(operands[0], operands[1]);
    case Op::Power: return power(operands[0], operands[1]);
    case Op::Abs: return abs(operands[0]);
    case Op::Min:
    case Op::Max: return extreme(op, operands);
    case Op::Choice: return choice(operands[0], operands[1], operands[2]);
    case Op::Element: return element(operands[0], operands.subspan(1));
    case Op::Lookup: return lookup(operands[0], table_id());
    case Op::Table: return table(operands, table_id());
    case BTLANG_GLOBAL_OPS: return global(op, operands, numbers);
    case Op::Constant:
    case Op::Variable: break;
  }
  return original;
}

}  // namespace btlang
