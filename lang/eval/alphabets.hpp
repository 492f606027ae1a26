#pragma once

#include <array>
#include <unordered_map>

#include "lang/value/value.hpp"

namespace btlang {

// Keeps each alphabet once, so that symbols over the same strings have the same Coding.
class Alphabets {
 public:
  // The strings must be distinct.
  Coding coding(const Value& strings, bool declared) {
    const auto entry = known_[declared ? 1 : 0].try_emplace(strings, Alphabet{strings, declared}).first;
    return {.type = Coding::Type::String, .alphabet = &entry->second};
  }

 private:
  std::array<std::unordered_map<Value, Alphabet, ValueHash>, 2> known_;
};

}  // namespace btlang
