#include "lang/value/number.hpp"

#include <limits>
#include <numeric>
#include <utility>

#include "lang/error.hpp"

namespace btlang {
namespace {

constexpr Int kLargest = std::numeric_limits<Int>::max();

bool fits(Wide value) { return magnitude(value) <= kLargest; }

Wide greatest_common_divisor(Wide first, Wide second) {
  while (first > kLargest || second > kLargest) {
    if (second == 0) return first;
    first = std::exchange(second, first % second);
  }
  return std::gcd(static_cast<Int>(first), static_cast<Int>(second));
}

}  // namespace

void throw_too_wide(const std::string& number) {
  throw Error(
      number + " does not fit in 64 bits, as it must here",
      "what meets a variable needs a numerator and a denominator below 2 ** 63: round the constants, as in "
      "`round(x, 4)`, or take larger units");
}

std::optional<Number> Number::fitting(Wide numerator, Wide denominator) {
  if (denominator == 0) throw Error("division by zero");
  const auto narrow = [](auto top, auto bottom) {
    return Number(static_cast<Int>(top), static_cast<Int>(bottom));
  };
  if (denominator == 1 && fits(numerator)) return narrow(numerator, 1);
  if (denominator > 0 && fits(numerator) && fits(denominator)) {
    const auto top = static_cast<Int>(numerator);
    const auto bottom = static_cast<Int>(denominator);
    const Int common =
        std::gcd(top % bottom, bottom);  // Denominators are mostly small, so this step saves many.
    return Number(top / common, bottom / common);
  }
  const Wide factor = greatest_common_divisor(magnitude(numerator), magnitude(denominator));
  const Wide top = (denominator < 0 ? -numerator : numerator) / factor;
  const Wide bottom = magnitude(denominator) / factor;
  return fits(top) && fits(bottom) ? std::optional(narrow(top, bottom)) : std::nullopt;
}

Number Number::fraction(Wide numerator, Wide denominator) {
  const std::optional<Number> number = fitting(numerator, denominator);
  if (!number) throw_too_wide();
  return *number;
}

bool Number::has_finite_decimal() const {
  Int rest = denominator_;
  for (const Int factor : {2, 5}) {
    while (rest % factor == 0) rest /= factor;
  }
  return rest == 1;
}

std::string Number::text() const {
  if (is_integer()) return std::to_string(numerator_);
  if (!has_finite_decimal()) return std::to_string(numerator_) + "/" + std::to_string(denominator_);
  std::size_t places = 0;
  for (Wide rest = numerator_ % denominator_; rest != 0; rest = rest * 10 % denominator_) ++places;
  return rounded_text(places);
}

std::string Number::rounded_text(std::size_t places) const {
  // The leading 0 takes a carry.
  std::string digits = std::to_string(magnitude(numerator_) / denominator_).insert(0, 1, '0');
  Wide rest = magnitude(numerator_) % denominator_;
  for (std::size_t place = 0; place < places; ++place, rest = rest * 10 % denominator_) {
    digits += static_cast<char>('0' + (rest * 10 / denominator_));
  }
  if (2 * rest >= denominator_) {
    auto digit = digits.rbegin();
    for (; *digit == '9'; ++digit) *digit = '0';
    ++*digit;
  }
  if (digits[0] == '0') digits.erase(0, 1);
  const bool negative = numerator_ < 0 && digits.find_first_not_of('0') != std::string::npos;
  if (places > 0) digits.insert(digits.size() - places, 1, '.');
  return negative ? digits.insert(0, 1, '-') : digits;
}

Number operator-(Number value) { return Number::fraction(-Wide{value.numerator()}, value.denominator()); }

Number operator+(Number left, Number right) {
  return Number::fraction(
      (Wide{left.numerator()} * right.denominator()) + (Wide{right.numerator()} * left.denominator()),
      Wide{left.denominator()} * right.denominator());
}

Number operator-(Number left, Number right) { return left + -right; }

Number operator*(Number left, Number right) {
  return Number::fraction(Wide{left.numerator()} * right.numerator(),
                          Wide{left.denominator()} * right.denominator());
}

Number operator/(Number left, Number right) {
  return Number::fraction(Wide{left.numerator()} * right.denominator(),
                          Wide{left.denominator()} * right.numerator());
}

Int common_denominator(Int first, Int second) {
  const Wide common = first == second ? first : Wide{first / std::gcd(first, second)} * second;
  if (!fits(common)) throw_too_wide("the common denominator of these numbers");
  return static_cast<Int>(common);
}

}  // namespace btlang
