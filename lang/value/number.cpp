#include "lang/value/number.hpp"

#include <charconv>
#include <limits>
#include <numeric>
#include <utility>

#include "lang/error.hpp"

namespace btlang {
namespace {

constexpr Int kLargest = std::numeric_limits<Int>::max();
// As many digits as always fit a Wide.
constexpr Int kWideDigits = 38;

[[noreturn]] void overflow() {
  throw Error("this number does not fit in 64 bits",
              "numbers are exact, with a numerator and a denominator of at most 9223372036854775807");
}

Int narrow(Wide value) {
  if (magnitude(value) > kLargest) overflow();
  return static_cast<Int>(value);
}

Wide greatest_common_divisor(Wide first, Wide second) {
  while (first > kLargest || second > kLargest) {
    if (second == 0) return first;
    first = std::exchange(second, first % second);
  }
  return std::gcd(static_cast<Int>(first), static_cast<Int>(second));
}

void check_divisor(Wide divisor) {
  if (divisor == 0) throw Error("division by zero");
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  if (found) text.remove_prefix(1);
  return found;
}

Int take_sign(std::string_view& text) {
  if (take(text, '-')) return -1;
  take(text, '+');
  return 1;
}

// The number `digits` times ten to the `exponent`.
Number scaled_digits(std::string digits, Int exponent) {
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return {};
  for (; digits.back() == '0'; digits.pop_back()) ++exponent;
  if (std::ssize(digits) + std::max<Int>(exponent, 0) > kWideDigits || -exponent > kWideDigits) overflow();
  Wide numerator = 0;
  Wide denominator = 1;
  for (const char digit : digits) numerator = (numerator * 10) + (digit - '0');
  for (; exponent > 0; --exponent) numerator *= 10;
  for (; exponent < 0; ++exponent) denominator *= 10;
  return Number::fraction(numerator, denominator);
}

}  // namespace

Number Number::fraction(Wide numerator, Wide denominator) {
  if (denominator == 1) return Number(narrow(numerator));
  check_divisor(denominator);
  const Wide factor = greatest_common_divisor(magnitude(numerator), magnitude(denominator));
  const Wide divisor = denominator < 0 ? -factor : factor;
  return {narrow(numerator / divisor), narrow(denominator / divisor)};
}

std::optional<Number> Number::parse(std::string_view text) {
  const Int sign = take_sign(text);
  const std::string_view whole = take_digits(text);
  const std::string_view decimals = take(text, '.') ? take_digits(text) : "";
  if (whole.empty() && decimals.empty()) return std::nullopt;
  Int exponent = 0;
  if (take(text, 'e') || take(text, 'E')) {
    const Int exponent_sign = take_sign(text);
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    int size = std::numeric_limits<int>::max();  // Stays so if the digits are more.
    std::from_chars(digits.data(), digits.data() + digits.size(), size);
    exponent = exponent_sign * size;
  }
  if (!text.empty()) return std::nullopt;
  const Number size = scaled_digits(std::string(whole).append(decimals), exponent - std::ssize(decimals));
  return sign < 0 ? -size : size;
}

bool Number::has_finite_decimal() const {
  Int rest = denominator_;
  for (const Int factor : {2, 5}) {
    while (rest % factor == 0) rest /= factor;
  }
  return rest == 1;
}

Number Number::power(Int exponent) const {
  Number base = exponent < 0 ? Number(1) / *this : *this;
  Number result(1);
  for (Int left = magnitude(exponent); left > 0; left /= 2) {
    if (left % 2 != 0) result = result * base;
    if (left > 1) base = base * base;
  }
  return result;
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

Number floor_quotient(Number dividend, Number divisor) {
  check_divisor(divisor.numerator());
  return Number(narrow(floor_div(Wide{dividend.numerator()} * divisor.denominator(),
                                 Wide{divisor.numerator()} * dividend.denominator())));
}

Number floor_remainder(Number dividend, Number divisor) {
  check_divisor(divisor.numerator());
  return Number::fraction(floor_mod(Wide{dividend.numerator()} * divisor.denominator(),
                                    Wide{divisor.numerator()} * dividend.denominator()),
                          Wide{dividend.denominator()} * divisor.denominator());
}

Int common_denominator(Int first, Int second) {
  return first == second ? first : narrow(Wide{first / std::gcd(first, second)} * second);
}

}  // namespace btlang
