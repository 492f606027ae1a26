#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <stdexcept>

namespace btlang {

using Int = std::int64_t;
__extension__ using Wide = __int128;

// The largest magnitude of a variable or a term. Its negation and its neighbours still fit an Int.
inline constexpr Int kMaxMagnitude = std::numeric_limits<Int>::max() - 1;

// A term that could take a value beyond kMaxMagnitude.
struct Overflow : std::overflow_error {
  Overflow() : std::overflow_error("this can take values that do not fit in 64 bits") {}
};

template <class Number>
constexpr Number floor_div(Number dividend, Number divisor) {
  const Number quotient = dividend / divisor;
  return dividend % divisor != 0 && (dividend < 0) != (divisor < 0) ? quotient - 1 : quotient;
}

template <class Number>
constexpr Number ceil_div(Number dividend, Number divisor) {
  return -floor_div<Number>(-dividend, divisor);
}

template <class Number>
constexpr Number floor_mod(Number dividend, Number divisor) {
  const Number remainder = dividend % divisor;
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

template <class Number>
constexpr Number magnitude(Number value) {
  return value < 0 ? -value : value;
}

// The nearest value that is at most one step outside every domain.
constexpr Int saturate(Wide value) {
  return static_cast<Int>(std::clamp<Wide>(value, -kMaxMagnitude - 1, kMaxMagnitude + 1));
}

// Throws Overflow beyond kMaxMagnitude.
constexpr Int checked(Wide value) {
  if (magnitude(value) > kMaxMagnitude) throw Overflow();
  return static_cast<Int>(value);
}

// A negative exponent counts as 0. Saturates.
constexpr Int saturating_power(Int base, Int exponent) {
  Int result = 1;
  for (; exponent > 0; exponent /= 2, base = saturate(Wide{base} * base)) {
    if (exponent % 2 != 0) result = saturate(Wide{result} * base);
  }
  return result;
}

}  // namespace btlang
