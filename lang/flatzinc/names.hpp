#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lang/flatzinc/value.hpp"

namespace btlang::flatzinc {

// The declared names. Nearly all names in a large file are MiniZinc's X_INTRODUCED_n_, and those are
// found by their number, without hashing.
class Names {
 public:
  // Numbers from `limit` on are hashed like other names, so that the table is no larger than the file needs.
  explicit Names(std::size_t limit) : limit_(limit) {}

  // Empty until the name is declared.
  std::optional<Value>& operator[](std::string_view name) {
    const std::size_t number = introduced_number(name);
    if (number >= limit_) return others_[name];
    if (number >= introduced_.size()) introduced_.resize(number + 1);
    return introduced_[number];
  }

 private:
  static std::size_t introduced_number(std::string_view name) {
    constexpr std::string_view kPrefix = "X_INTRODUCED_";
    if (!name.starts_with(kPrefix) || !name.ends_with('_')) return SIZE_MAX;
    const std::string_view digits = name.substr(kPrefix.size(), name.size() - kPrefix.size() - 1);
    std::size_t number = SIZE_MAX;
    const char* end = std::from_chars(digits.begin(), digits.end(), number).ptr;
    return end == digits.end() && !digits.starts_with('0') ? number : SIZE_MAX;
  }

  std::size_t limit_;
  std::vector<std::optional<Value>> introduced_;
  std::unordered_map<std::string_view, std::optional<Value>> others_;
};

}  // namespace btlang::flatzinc
