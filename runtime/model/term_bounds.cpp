#include "runtime/model/term_bounds.hpp"

#include <algorithm>

namespace btlang {
namespace {

constexpr Interval kNothing{kMaxMagnitude + 1, -kMaxMagnitude - 1};

void widen(Interval& hull, Int value) { hull = {std::min(hull.min, value), std::max(hull.max, value)}; }

Interval product_bounds(Interval left, Interval right) {
  Interval hull = kNothing;
  for (const Int a : {left.min, left.max}) {
    for (const Int b : {right.min, right.max}) widen(hull, saturate(Wide{a} * b));
  }
  return hull;
}

Interval quotient_bounds(Interval dividend, Interval divisor) {
  Interval hull = kNothing;
  for (const Int b : {divisor.min, divisor.max, Int{-1}, Int{1}}) {
    if (!divisor.contains(b)) continue;
    for (const Int a : {dividend.min, dividend.max}) widen(hull, floor_div(a, b == 0 ? 1 : b));
  }
  return hull;
}

Interval remainder_bounds(Interval dividend, Interval divisor) {
  if (divisor.min == divisor.max && divisor.min != 0 &&
      floor_div(dividend.min, divisor.min) == floor_div(dividend.max, divisor.min)) {
    return {floor_mod(dividend.min, divisor.min), floor_mod(dividend.max, divisor.min)};
  }
  Interval hull{std::min<Int>(divisor.min + 1, 0), std::max<Int>(divisor.max - 1, 0)};
  if (dividend.min >= 0) hull.max = std::min(hull.max, dividend.max);
  if (dividend.max <= 0) hull.min = std::max(hull.min, dividend.min);
  return hull;
}

Interval power_bounds(Interval base, Interval exponent) {
  Interval hull = kNothing;
  for (const Int a : {base.min, base.max, Int{-1}, Int{0}, Int{1}}) {
    for (const Int b : {exponent.min, exponent.min + 1, exponent.max - 1, exponent.max}) {
      if (base.contains(a) && exponent.contains(b)) widen(hull, saturating_power(a, b));
    }
  }
  return hull;
}

Interval extreme_bounds(Op op, std::span<const Interval> operands) {
  const auto pick = [&](Int a, Int b) { return op == Op::Min ? std::min(a, b) : std::max(a, b); };
  Interval hull = operands[0];
  for (const Interval each : operands) hull = {pick(hull.min, each.min), pick(hull.max, each.max)};
  return hull;
}

}  // namespace

Interval result_bounds(Op op, std::span<const Interval> operands) {
  const Interval first = operands[0];
  switch (op) {
    case Op::Product: return product_bounds(first, operands[1]);
    case Op::Quotient: return quotient_bounds(first, operands[1]);
    case Op::Remainder: return remainder_bounds(first, operands[1]);
    case Op::Power: return power_bounds(first, operands[1]);
    case Op::Abs: return {std::max({first.min, -first.max, Int{0}}), std::max(-first.min, first.max)};
    case Op::Min:
    case Op::Max: return extreme_bounds(op, operands);
    case Op::Constant:
    case Op::Variable:
    case Op::Sum:
    case Op::Choice:
    case Op::Element:
    case Op::Lookup:
    case BTLANG_CONDITION_OPS: break;
  }
  throw std::logic_error("this operation's bounds do not follow from its operands' alone");
}

}  // namespace btlang
