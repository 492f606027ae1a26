#pragma once

#include <cstdint>
#include <optional>

#include "runtime/model/integer.hpp"
#include "runtime/model/term.hpp"

namespace btlang {

class Value;
struct Alphabet;

// How the integers of a Model stand for the values of a spec.
struct Coding {
  enum class Type : std::uint8_t { Bool, Number, String };

  Type type = Type::Number;
  Int denominator = 1;                 // A number is its code over this.
  const Alphabet* alphabet = nullptr;  // A string's code is its position here.
  // There are no values to tell the type by, as for an item of an empty list. It is undefined, and fits
  // anywhere.
  bool typeless = false;

  [[nodiscard]] Value decode(Int code) const;
  // Nothing if no code stands for the constant. Bools and the numbers 0 and 1 stand for each other.
  [[nodiscard]] std::optional<Int> encode(const Value& constant) const;

  bool operator==(const Coding&) const = default;
};

// What a result inherits from all the values that went into it.
struct Traits {
  Term defined{1};        // The condition under which it has a value; at first, true.
  bool variable = false;  // It depends on variables, as written.
  bool helped = false;    // It comes from a call that declares `aux`, so it may only be asked to hold.
};

// A value that is not a plain constant: it depends on variables, or is undefined. A bool is always defined.
struct Symbol {
  Term term;
  Coding coding;
  Traits traits;
};

}  // namespace btlang
