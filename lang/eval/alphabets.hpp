#pragma once

#include <array>
#include <unordered_map>
#include <unordered_set>

#include "lang/value/value.hpp"

namespace btlang {

// Keeps each alphabet once, so that symbols over the same strings have the same Coding.
class Alphabets {
 public:
  // The strings must be distinct.
  Coding coding(const Value& strings, bool declared) {
    const auto [entry, is_new] = known_[declared ? 1 : 0].try_emplace(strings, Alphabet{strings, declared});
    if (is_new && declared) {
      for (const Value string : strings) declared_.insert(string);
    }
    return {.type = Coding::Type::String, .alphabet = &entry->second};
  }

  // Whether it is in the domain of any variable so far.
  [[nodiscard]] bool is_declared(const Value& string) const { return declared_.contains(string); }

 private:
  std::array<std::unordered_map<Value, Alphabet, ValueHash>, 2> known_;
  std::unordered_set<Value, ValueHash> declared_;
};

}  // namespace btlang
