#include "runtime/compile/preimage.hpp"

#include <array>

#include "runtime/model/meaning.hpp"

namespace btlang {
namespace {

constexpr Wide kMostValuesTried = 4096;

Interval fitted(Wide min, Wide max) {
  return {std::max(saturate(min), -kMaxMagnitude), std::min(saturate(max), kMaxMagnitude)};
}

// Where factor * x + offset lies from `min` to `max`.
Interval solve_affine(Int factor, Int offset, Wide min, Wide max) {
  if (factor < 0) return solve_affine(-factor, -offset, -max, -min);
  return fitted(ceil_div<Wide>(min - offset, factor), floor_div<Wide>(max - offset, factor));
}

// Tries each value of the first operand.
std::optional<Domain> solve_by_trial(const Terms& terms, const Membership& membership) {
  const auto operands = terms.operands(membership.term);
  const Op op = terms.op(membership.term);
  Interval tried = terms.bounds(operands[0]);
  const Interval whole = tried;
  if (op == Op::Lookup) {
    const auto last_key = static_cast<Int>(terms.table(terms.numbers(membership.term)).size()) - 1;
    tried = {std::clamp<Int>(tried.min, 0, last_key), std::clamp<Int>(tried.max, 0, last_key)};
  }
  if (Wide{tried.max} - tried.min >= kMostValuesTried) return std::nullopt;
  std::vector<Interval> found;
  std::array<Int, 2> values{tried.min, terms.bounds(operands.back()).min};
  for (Int& value = values[0]; value <= tried.max; ++value) {
    if (!membership.allowed.contains(meaning(terms, op, values, terms.numbers(membership.term)))) continue;
    found.push_back({value == tried.min ? whole.min : value, value == tried.max ? whole.max : value});
  }
  return Domain::of_intervals(std::move(found));
}

}  // namespace

std::optional<Membership> as_membership(const Terms& terms, Term condition) {
  const Op op = terms.op(condition);
  const auto operands = terms.operands(condition);
  if (op == Op::Member) return Membership{operands[0], terms.member_set(condition)};
  if ((op != Op::AtMost && op != Op::IsZero) || operands.size() != 1) return std::nullopt;
  const auto numbers = terms.numbers(condition);
  const Wide lowest = op == Op::IsZero ? 0 : -Wide{kMaxMagnitude} * kMaxMagnitude - kMaxMagnitude;
  const Interval allowed = solve_affine(numbers[0], numbers[1], lowest, 0);
  return Membership{operands[0], Domain(allowed.min, allowed.max)};
}

std::optional<Membership> about_operand(const Terms& terms, const Membership& membership) {
  const Op op = terms.op(membership.term);
  const auto operands = terms.operands(membership.term);
  const auto numbers = terms.numbers(membership.term);
  if (operands.empty() || operands.size() > 2) return std::nullopt;
  const std::optional<Int> second = operands.size() == 2 ? terms.constant_value(operands[1]) : std::nullopt;
  if (op == Op::Lookup || (second && (op == Op::Remainder || op == Op::Power))) {
    std::optional<Domain> allowed = solve_by_trial(terms, membership);
    if (!allowed) return std::nullopt;
    return Membership{operands[0], std::move(*allowed)};
  }
  const Int divisor = op == Op::Quotient ? second.value_or(0) : 0;
  if (op != Op::Abs && divisor <= 0 && (op != Op::Sum || operands.size() != 1)) return std::nullopt;
  std::vector<Interval> found;
  for (const auto [min, max] : membership.allowed.intervals()) {
    if (op == Op::Abs) {
      found.insert(found.end(), {{std::max<Int>(min, 0), max}, {-max, std::min<Int>(-min, 0)}});
    } else {
      found.push_back(op == Op::Sum ? solve_affine(numbers[0], numbers[1], min, max)
                                    : fitted(Wide{min} * divisor, (Wide{max} + 1) * divisor - 1));
    }
  }
  return Membership{operands[0], Domain::of_intervals(std::move(found))};
}

}  // namespace btlang
