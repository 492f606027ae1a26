#pragma once

#include <cstdint>

namespace btlang {

// Folds one more word into a hash. The low and the high bits are both well mixed.
constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word) {
  __extension__ using Doubled = unsigned __int128;
  const Doubled product = Doubled{(hash + 0x2545F4914F6CDD1DULL) ^ word} * 0x9E3779B97F4A7C15ULL;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

}  // namespace btlang
