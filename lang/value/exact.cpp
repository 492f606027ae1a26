#include "lang/value/exact.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "lang/error.hpp"
#include "lang/value/contents.hpp"
#include "runtime/model/gmp_word.hpp"

namespace btlang::exact {
namespace {

// As many digits as always fit a Wide.
constexpr Int kWideDigits = 38;

template <class Integer>
struct Ratio {
  Integer top;
  Integer bottom;
};

[[noreturn]] void throw_too_long() {
  throw Error(fmt::format("this number has too many digits: the limit is {}", kMaxDigits));
}

mpz_class big_integer(Wide value) {
  constexpr unsigned kHalf = 64;
  return (mpz_class(static_cast<long>(value >> kHalf)) << kHalf) + static_cast<unsigned long>(value);
}

Ratio<Wide> small_ratio(const Value& number) {
  const Number small = number.as_number();
  return {small.numerator(), small.denominator()};
}

Ratio<mpz_class> big_ratio(const Value& number) {
  poll_stop();
  if (const BigNumber* big = number.as_big()) return {big->value.get_num(), big->value.get_den()};
  return {gmp_word(number.as_number().numerator()), gmp_word(number.as_number().denominator())};
}

mpz_class power_of_ten(Wide exponent) {
  if (exponent > 2 * Wide{kMaxDigits}) throw_too_long();
  mpz_class result;
  mpz_ui_pow_ui(result.get_mpz_t(), 10, static_cast<unsigned long>(exponent));
  return result;
}

Wide wide_power_of_ten(Int exponent) {
  Wide result = 1;
  for (; exponent > 0; --exponent) result *= 10;
  return result;
}

void check_divisor(bool is_zero) {
  if (is_zero) throw Error("division by zero");
}

// A number has one form: it is big only if it does not fit a Number.
Value reduced(const mpz_class& top, const mpz_class& bottom) {
  check_divisor(bottom == 0);
  mpq_class value(top, bottom);
  value.canonicalize();
  const auto size = [&](int base) {
    return std::max(mpz_sizeinbase(value.get_num_mpz_t(), base), mpz_sizeinbase(value.get_den_mpz_t(), base));
  };
  if (size(2) <= std::numeric_limits<Int>::digits)
    return Value::number(Number::fraction(value.get_num().get_si(), value.get_den().get_si()));
  if (size(10) > kMaxDigits + 1) throw_too_long();  // GMP may count one digit too many.
  return Value::big_number({std::move(value)});
}

Value reduced(Wide top, Wide bottom) {
  if (const auto small = Number::fitting(top, bottom)) return Value::number(*small);
  return reduced(big_integer(top), big_integer(bottom));
}

Wide floor_of(Wide top, Wide bottom) {
  check_divisor(bottom == 0);
  return floor_div(top, bottom);
}

mpz_class floor_of(const mpz_class& top, const mpz_class& bottom) {
  check_divisor(bottom == 0);
  mpz_class result;
  mpz_fdiv_q(result.get_mpz_t(), top.get_mpz_t(), bottom.get_mpz_t());
  return result;
}

// A Wide holds the sum of two products of Ints, so one formula serves both sizes.
template <class Formula>
auto combine(const Value& left, const Value& right, const Formula& formula) {
  if (left.is_small_number() && right.is_small_number())
    return formula(small_ratio(left), small_ratio(right));
  return formula(big_ratio(left), big_ratio(right));
}

// One step of Newton's method mends the estimate to within 1 above.
Wide floor_root(Wide square) {
  if (square == 0) return 0;
  auto root = static_cast<Wide>(std::sqrt(static_cast<double>(square)));
  for (root = (root + square / root) / 2; root * root > square;) --root;
  return root;
}

mpz_class floor_root(const mpz_class& square) { return sqrt(square); }

// Twice the root is found in whole units of 1 / scale, and its last bit rounds.
template <class Integer>
Value rounded_root(const Ratio<Integer>& square, const Integer& scale) {
  const Integer twice = floor_root(Integer(4 * scale * scale * square.top / square.bottom));
  return reduced(Integer((twice + 1) / 2), scale);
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

int take_sign(std::string_view& text) {
  if (take(text, '-')) return -1;
  take(text, '+');
  return 1;
}

// The number `digits` times ten to the `exponent`.
Value scaled_digits(int sign, std::string digits, Int exponent) {
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return Value::integer(0);
  for (; digits.back() == '0'; digits.pop_back()) ++exponent;
  const Int up = std::max<Int>(exponent, 0);
  const Int down = up - exponent;
  if (digits.size() > kMaxDigits) throw_too_long();
  if (std::ssize(digits) + up > kWideDigits || down > kWideDigits)
    return reduced(sign * mpz_class(digits) * power_of_ten(up), power_of_ten(down));
  Wide top = 0;
  for (const char digit : digits) top = (top * 10) + (digit - '0');
  return reduced(sign * top * wide_power_of_ten(up), wide_power_of_ten(down));
}

// How many decimals a big number has, unless they never end.
std::optional<std::size_t> decimal_count(const BigNumber& number) {
  mpz_class rest = number.value.get_den();
  std::size_t places = 0;
  for (const int factor : {2, 5})
    places = std::max<std::size_t>(
        places, mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), mpz_class(factor).get_mpz_t()));
  return rest == 1 ? std::optional(places) : std::nullopt;
}

}  // namespace

std::optional<Value> parse(std::string_view text) {
  const int sign = take_sign(text);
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
  return scaled_digits(sign, std::string(whole).append(decimals), exponent - std::ssize(decimals));
}

Value negative(const Value& number) { return difference(Value::integer(0), number); }

Value sum(const Value& left, const Value& right) {
  return combine(left, right, [](const auto& a, const auto& b) {
    return a.bottom == b.bottom ? reduced(a.top + b.top, a.bottom)
                                : reduced((a.top * b.bottom) + (b.top * a.bottom), a.bottom * b.bottom);
  });
}

Value difference(const Value& left, const Value& right) {
  return combine(left, right, [](const auto& a, const auto& b) {
    return reduced((a.top * b.bottom) - (b.top * a.bottom), a.bottom * b.bottom);
  });
}

Value product(const Value& left, const Value& right) {
  return combine(left, right,
                 [](const auto& a, const auto& b) { return reduced(a.top * b.top, a.bottom * b.bottom); });
}

Value quotient(const Value& dividend, const Value& divisor) {
  return combine(dividend, divisor,
                 [](const auto& a, const auto& b) { return reduced(a.top * b.bottom, a.bottom * b.top); });
}

Value floor_quotient(const Value& dividend, const Value& divisor) {
  return combine(dividend, divisor, [](const auto& a, const auto& b) {
    return reduced(floor_of(a.top * b.bottom, a.bottom * b.top), 1);
  });
}

Value floor_remainder(const Value& dividend, const Value& divisor) {
  return combine(dividend, divisor, [](const auto& a, const auto& b) {
    const decltype(a.top) top = a.top * b.bottom;
    const decltype(a.top) step = a.bottom * b.top;
    return reduced(top - (floor_of(top, step) * step), a.bottom * b.bottom);
  });
}

Value power(const Value& base, Int exponent) {
  Value result = Value::integer(1);
  Value factor = exponent < 0 ? quotient(result, base) : base;
  for (Int left = magnitude(exponent); left > 0; left /= 2) {
    if (left % 2 != 0) result = product(result, factor);
    if (left > 1) factor = product(factor, factor);
  }
  return result;
}

Value square_root(const Value& number, Int decimals) {
  constexpr Int kMostSmallDecimals = 9;  // Then 4 * scale * scale fits an Int.
  return number.is_small_number() && decimals <= kMostSmallDecimals
             ? rounded_root(small_ratio(number), wide_power_of_ten(decimals))
             : rounded_root(big_ratio(number), power_of_ten(decimals));
}

std::optional<Value> square_root(const Value& number) {
  const auto [top, bottom] = big_ratio(number);
  const Value root = reduced(floor_root(top), floor_root(bottom));
  return product(root, root) == number ? std::optional(root) : std::nullopt;
}

std::strong_ordering compare(const Value& left, const Value& right) {
  if (left.is_small_number() && right.is_small_number()) return left.as_number() <=> right.as_number();
  const Ratio<mpz_class> a = big_ratio(left);
  const Ratio<mpz_class> b = big_ratio(right);
  return cmp(a.top * b.bottom, b.top * a.bottom) <=> 0;
}

bool is_whole(const Value& value) {
  return value.is_integer() || (value.as_big() != nullptr && value.as_big()->value.get_den() == 1);
}

bool has_finite_decimal(const Value& number) {
  const BigNumber* big = number.as_big();
  return big == nullptr ? number.as_number().has_finite_decimal() : decimal_count(*big).has_value();
}

std::string text(const Value& number) {
  const BigNumber* big = number.as_big();
  if (big == nullptr) return number.as_number().text();
  const auto places = decimal_count(*big);
  return places ? rounded_text(number, *places) : big->value.get_str();
}

std::string rounded_text(const Value& number, std::size_t places) {
  if (number.is_small_number()) return number.as_number().rounded_text(places);
  const auto [top, bottom] = big_ratio(number);
  const mpz_class units = ((2 * abs(top) * power_of_ten(places)) + bottom) / (2 * bottom);
  std::string digits = fmt::format("{:0>{}}", units.get_str(), places + 1);
  if (places > 0) digits.insert(digits.size() - places, 1, '.');
  return top < 0 && units != 0 ? '-' + digits : digits;
}

std::string binary_text(const Value& number) {
  return number.is_integer() ? fmt::format("{:b}", number.as_integer()) : big_ratio(number).top.get_str(2);
}

}  // namespace btlang::exact
