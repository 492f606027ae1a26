// Exact arithmetic on constants of any size. Each operand is a number or a bool. Those that fit 64 bits are
// worked out in 128, and GMP takes the others. A result past kMaxDigits, or a division by 0, throws Error.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "lang/value/value.hpp"

namespace btlang::exact {

// Reads the whole of a text such as "-12", "+2.50", ".5" or "1e-3". Nothing if it has another form.
std::optional<Value> parse(std::string_view text);

Value negative(const Value& number);
Value sum(const Value& left, const Value& right);
Value difference(const Value& left, const Value& right);
Value product(const Value& left, const Value& right);
Value quotient(const Value& dividend, const Value& divisor);
Value floor_quotient(const Value& dividend, const Value& divisor);
Value floor_remainder(const Value& dividend, const Value& divisor);
Value power(const Value& base, Int exponent);
// Of a number that is not negative. Rounded to this many decimals, with halves upwards.
Value square_root(const Value& number, Int decimals);
// Nothing unless the root is a fraction.
std::optional<Value> square_root(const Value& number);

std::strong_ordering compare(const Value& left, const Value& right);
// Takes any value. Unlike Value::is_integer, it holds at any size.
bool is_whole(const Value& value);
bool has_finite_decimal(const Value& number);

// These are as for Number.
std::string text(const Value& number);
std::string rounded_text(const Value& number, std::size_t places);
// Of a whole number.
std::string binary_text(const Value& number);

}  // namespace btlang::exact
