#pragma once

#include <cstdint>
#include <string>

#include "runtime/model/integer.hpp"

namespace btlang {

// Numbers one after the other, the small ones in a byte each. Different sequences give different bytes.
class Key {
 public:
  void clear() { bytes_.clear(); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  void add(std::uint64_t number) {
    for (; number >= kMore; number /= kMore) bytes_.push_back(static_cast<char>(number % kMore + kMore));
    bytes_.push_back(static_cast<char>(number));
  }

  void add_signed(Wide number) {
    const auto rest = static_cast<std::uint64_t>(magnitude(number) >> kLowBits);
    add(static_cast<std::uint64_t>(magnitude(number)) << 2U | (number < 0 ? 2U : 0U) | (rest != 0 ? 1U : 0U));
    if (rest != 0) add(rest);
  }

 private:
  static constexpr std::uint64_t kMore = 128;
  static constexpr unsigned kLowBits = 62;

  std::string bytes_;
};

}  // namespace btlang
