#pragma once

#include <compare>
#include <cstdint>

#include "runtime/model/integer.hpp"

namespace btlang {

// A variable of a Problem, or its negative: the upper bound of x is minus the lower bound of -x.
struct Var {
  std::uint32_t code = 0;

  static constexpr Var at(std::size_t index) { return {static_cast<std::uint32_t>(2 * index)}; }
  [[nodiscard]] constexpr std::uint32_t index() const { return code / 2; }
  [[nodiscard]] constexpr bool negated() const { return code % 2 != 0; }
  constexpr Var operator-() const { return {code ^ 1U}; }
  auto operator<=>(const Var&) const = default;
};

// var + offset. Its values fit an Int.
struct View {
  Var var;
  Int offset = 0;

  constexpr View operator-() const { return {-var, -offset}; }
  constexpr View operator+(Int shift) const { return {var, offset + shift}; }
  auto operator<=>(const View&) const = default;
};

// var == value or var >= value. The variable is never a negated one.
struct Atom {
  enum class Kind : std::uint8_t { Equal, AtLeast };

  Int value = 0;
  Var var;
  Kind kind = Kind::AtLeast;

  [[nodiscard]] constexpr bool holds_at(Int given) const {
    return kind == Kind::Equal ? given == value : given >= value;
  }
};

// An atom, by its number, or its negation. Atom 0 always holds.
struct Lit {
  std::uint32_t code = 0;

  static constexpr Lit of_atom(std::size_t atom) { return {static_cast<std::uint32_t>(2 * atom)}; }
  [[nodiscard]] constexpr std::uint32_t atom() const { return code / 2; }
  [[nodiscard]] constexpr bool negated() const { return code % 2 != 0; }
  constexpr Lit operator~() const { return {code ^ 1U}; }
  auto operator<=>(const Lit&) const = default;
};

inline constexpr Lit kTrueLit{0};
inline constexpr Lit kFalseLit{1};

}  // namespace btlang
