#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/model/integer.hpp"

namespace btlang {

// An exact fraction in lowest terms. Whatever does not fit 64 bits, or divides by 0, throws Error.
class Number {
 public:
  constexpr Number() = default;
  constexpr explicit Number(Int integer) : numerator_(integer) {}
  static Number fraction(Wide numerator, Wide denominator);

  // Reads the whole of a text such as "-12", "+2.50", ".5" or "1e-3". Nothing if it has another form.
  static std::optional<Number> parse(std::string_view text);

  [[nodiscard]] Int numerator() const { return numerator_; }
  [[nodiscard]] Int denominator() const { return denominator_; }  // Positive.
  [[nodiscard]] bool is_integer() const { return denominator_ == 1; }
  [[nodiscard]] bool has_finite_decimal() const;
  [[nodiscard]] Int floor() const { return floor_div(numerator_, denominator_); }
  [[nodiscard]] Int ceil() const { return ceil_div(numerator_, denominator_); }
  [[nodiscard]] Number power(Int exponent) const;

  // An integer, else a finite decimal, else "p/q".
  [[nodiscard]] std::string text() const;
  // With this many digits after the point, rounded half away from zero.
  [[nodiscard]] std::string rounded_text(std::size_t places) const;

  bool operator==(const Number&) const = default;
  std::strong_ordering operator<=>(const Number& other) const {
    return Wide{numerator_} * other.denominator_ <=> Wide{other.numerator_} * denominator_;
  }

 private:
  friend class Value;
  constexpr Number(Int numerator, Int denominator) : numerator_(numerator), denominator_(denominator) {}

  Int numerator_ = 0;
  Int denominator_ = 1;
};

Number operator-(Number value);
Number operator+(Number left, Number right);
Number operator-(Number left, Number right);
Number operator*(Number left, Number right);
Number operator/(Number left, Number right);
Number floor_quotient(Number dividend, Number divisor);
Number floor_remainder(Number dividend, Number divisor);

// The least common multiple of two denominators.
Int common_denominator(Int first, Int second);

}  // namespace btlang
