// How the interpreter calls a function that is written in C++. lang/builtins has the functions.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lang/value/value.hpp"

namespace btlang {

class Algebra;
class Interpreter;

struct Arguments {
  Interpreter& interpreter;
  Algebra& algebra;
  std::span<const Value> values;  // Without the optional ones that were left out.
  // If the first is a comprehension with a filter on variables: the condition under which each item is in it.
  std::span<const Value> filters;
  Int folded = 0;  // The total of the items that were left out of it: see Builtin::folds.
  // Only a loop sees the result, and reads each item once and in order. So they need not be made beforehand.
  bool for_loop = false;

  const Value& operator[](std::size_t position) const { return values[position]; }
  [[nodiscard]] std::size_t size() const { return values.size(); }
};

struct Builtin {
  static constexpr std::size_t kMostParameters = 4;

  enum class Style : std::uint8_t {
    Plain,
    Packed,        // Two or more arguments are passed as one list.
    AlwaysPacked,  // So is a single one.
    // From here on, the first argument may have a filter on variables.
    Sum,
    Count,
    UntilFalse,  // A comprehension ends at a constant false.
    UntilTrue,
  };

  std::string_view name;
  std::array<std::string_view, kMostParameters> parameters;  // An optional one ends in `?`.
  Value (*run)(const Arguments&);
  Style style = Style::Plain;

  [[nodiscard]] bool takes_filters() const { return style >= Style::Sum; }
  // Whether the item is a constant that need not be kept, beyond what it adds to `total`.
  static bool folds(Style style, const Value& item, Int& total) {
    if (style == Style::Sum ? !item.is_integer() : !item.is(Kind::Bool)) return false;
    if (style >= Style::UntilFalse) return item.as_bool() == (style == Style::UntilFalse);
    const bool fits = magnitude(Wide{total} + item.as_integer()) <= kMaxMagnitude;
    if (fits) total += item.as_integer();
    return fits;
  }
  [[nodiscard]] bool is_decided_by(const Value& item) const {
    return item.is(Kind::Bool) && style == (item.as_bool() ? Style::UntilTrue : Style::UntilFalse);
  }
};

using BuiltinGroups = std::vector<std::span<const Builtin>>;

}  // namespace btlang
