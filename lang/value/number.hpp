#pragma once

#include <compare>
#include <optional>
#include <string>

#include "runtime/model/integer.hpp"

namespace btlang {

// An exact fraction in lowest terms. Whatever does not fit 64 bits, or divides by 0, throws Error.
// Constants may be larger: see exact.hpp.
class Number {
 public:
  constexpr Number() = default;
  constexpr explicit Number(Int integer) : numerator_(integer) {}
  static Number fraction(Wide numerator, Wide denominator);
  // Nothing if it does not fit.
  static std::optional<Number> fitting(Wide numerator, Wide denominator);

  [[nodiscard]] Int numerator() const { return numerator_; }
  [[nodiscard]] Int denominator() const { return denominator_; }  // Positive.
  [[nodiscard]] bool is_integer() const { return denominator_ == 1; }
  [[nodiscard]] bool has_finite_decimal() const;
  [[nodiscard]] Int floor() const { return floor_div(numerator_, denominator_); }
  [[nodiscard]] Int ceil() const { return ceil_div(numerator_, denominator_); }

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

// For a constant that meets a variable.
[[noreturn]] void throw_too_wide(const std::string& number = "this number");

// The least common multiple of two denominators.
Int common_denominator(Int first, Int second);

}  // namespace btlang
