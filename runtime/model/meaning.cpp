#include "runtime/model/meaning.hpp"

#include <algorithm>

namespace btlang {
namespace {

Wide weighted_sum(std::span<const Int> values, std::span<const Int> numbers) {
  Wide sum = numbers.back();
  for (std::size_t at = 0; at < values.size(); ++at) sum += Wide{numbers[at]} * values[at];
  return sum;
}

bool is_member(Int value, std::span<const Int> ends) {
  const auto after = std::ranges::lower_bound(ends, value);
  return after != ends.end() && (*after == value || (after - ends.begin()) % 2 == 1);
}

std::size_t nearest_key(Int index, std::size_t size) {
  return static_cast<std::size_t>(std::clamp<Int>(index, 0, static_cast<Int>(size) - 1));
}

Int as_divisor(Int value) { return value == 0 ? 1 : value; }

}  // namespace

Int meaning(const Terms& terms, Op op, std::span<const Int> operands, std::span<const Int> numbers) {
  switch (op) {
    case Op::Constant: return numbers[0];
    case Op::Sum: return saturate(weighted_sum(operands, numbers));
    case Op::AtMost: return Int{weighted_sum(operands, numbers) <= 0};
    case Op::IsZero: return Int{weighted_sum(operands, numbers) == 0};
    case Op::Member: return Int{is_member(operands[0], numbers)};
    case Op::Not: return 1 - operands[0];
    case Op::And: return Int{std::ranges::find(operands, 0) == operands.end()};
    case Op::Or: return Int{std::ranges::find(operands, 1) != operands.end()};
    case Op::Xor: return std::ranges::count(operands, 1) % 2;
    case Op::Product: return saturate(Wide{operands[0]} * operands[1]);
    case Op::Quotient: return floor_div(operands[0], as_divisor(operands[1]));
    case Op::Remainder: return floor_mod(operands[0], as_divisor(operands[1]));
    case Op::Power: return saturating_power(operands[0], operands[1]);
    case Op::Abs: return magnitude(operands[0]);
    case Op::Min: return std::ranges::min(operands);
    case Op::Max: return std::ranges::max(operands);
    case Op::Choice: return operands[0] != 0 ? operands[1] : operands[2];
    case Op::Element: return operands[1 + nearest_key(operands[0], operands.size() - 1)];
    case Op::Lookup: return terms.table(numbers)[nearest_key(operands[0], terms.table(numbers).size())];
    case Op::Table: return Int{terms.table(numbers).find_row(operands.size(), operands).has_value()};
    default: return Int{global_holds(terms, op, operands, numbers)};
  }
}

}  // namespace btlang
