// Checks of what kind a value is, and the errors for one of another kind.
#pragma once

#include <string>
#include <string_view>

#include "lang/value/value.hpp"

namespace btlang {

[[noreturn]] void throw_wrong_kind(std::string_view expected, const Value& found, std::string hint = {});
[[noreturn]] void throw_not_a_number(const Value& found);
[[noreturn]] void throw_not_a_condition(const Value& found);
[[noreturn]] void throw_incomparable(const Value& left, const Value& right);
[[noreturn]] void throw_no_letters();
[[noreturn]] void throw_missing_key(const Value& collection, const Value& key);

// Thrown where a number that Value::is_spelt_twice would make two ids one. The interpreter finds its cells.
struct SpeltTwice {
  Value number;
};

inline void check_spelt_once(const Value& key) {
  if (key.is_spelt_twice()) throw SpeltTwice{key};
}

// For a number that is found equal to another. 5 and 5.0 are surely one amount, unlike 1.1 and 1.10.
inline void check_match_is_meant(const Value& number) {
  if (!number.is_integer()) check_spelt_once(number);
}

inline bool has_type(const Value& value, Coding::Type type) {
  switch (value.kind()) {
    case Kind::Bool: return type == Coding::Type::Bool;
    case Kind::Number: return type == Coding::Type::Number;
    case Kind::String: return type == Coding::Type::String;
    case Kind::Symbol: return type == value.as_symbol().coding.type;
    default: return false;
  }
}

inline bool is_typeless(const Value& value) {
  return value.is(Kind::Symbol) && value.as_symbol().coding.typeless;
}

// `role` completes "... must be a constant".
const Value& need_constant(const Value& value, std::string_view role, std::string_view hint = {});
// The end of a range or a slice.
Int need_end(const Value& value, std::string_view role);
const Value& need_number(const Value& value, std::string_view role);
Int need_integer(const Value& value, std::string_view role);
bool need_bool(const Value& value, std::string_view role);
std::string_view need_string(const Value& value, std::string_view role);
// A list, a map or a string.
const Value& need_collection(const Value& value);
// A list or a string. For a map, the error asks which part of it is meant.
const Value& need_sequence(const Value& value);
const Value& need_key(const Value& value);
// A collection that holds no lists or maps.
const Value& need_flat(const Value& value);
// Collections that are read side by side.
void need_aligned(const Value& first, const Value& second);

// The integers from `first` towards `end`, without it.
Value make_range(Int first, Wide end, Int step = 1);

// "did you mean" among the strings of a list, or else the list itself after `lead`.
std::string nearest_string_hint(const Value& wanted, const Value& candidates, std::string_view lead);

}  // namespace btlang
