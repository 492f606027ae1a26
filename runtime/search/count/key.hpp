#pragma once

#include <cstdint>
#include <string>

#include "runtime/model/integer.hpp"

namespace btlang {

// Numbers one after the other, the small ones in a byte each. Different sequences give different bytes.
class Key {
 public:
  void clear() { size_ = 0; }
  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), size_}; }

  void add(std::uint64_t number) {
    if (size_ + kLongestNumber > bytes_.size()) bytes_.resize(2 * (size_ + kLongestNumber));
    char* next = &bytes_[size_];
    for (; number >= kMore; number /= kMore) *next++ = static_cast<char>(number % kMore + kMore);
    *next++ = static_cast<char>(number);
    size_ = static_cast<std::size_t>(next - bytes_.data());
  }

  void add_signed(Wide number) {
    const auto rest = static_cast<std::uint64_t>(magnitude(number) >> kLowBits);
    add(static_cast<std::uint64_t>(magnitude(number)) << 2U | (number < 0 ? 2U : 0U) | (rest != 0 ? 1U : 0U));
    if (rest != 0) add(rest);
  }

 private:
  static constexpr std::uint64_t kMore = 128;
  static constexpr unsigned kLowBits = 62;
  static constexpr std::size_t kLongestNumber = 10;

  std::string bytes_;  // With room to spare, as adding to a string a byte at a time is a call for each.
  std::size_t size_ = 0;
};

}  // namespace btlang
