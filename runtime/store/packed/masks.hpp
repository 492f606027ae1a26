#pragma once

#include <bit>
#include <span>

#include "runtime/store/store.hpp"

namespace btlang {

constexpr Mask bit_at(std::uint64_t place) { return Mask{1} << (place % kMaskBits); }
constexpr Mask all_bits_if(bool condition) { return -static_cast<Mask>(condition); }
constexpr bool at_most_one_bit(Mask mask) { return (mask & (mask - 1)) == 0; }
constexpr std::size_t masks_for(std::size_t bits) { return (bits + kMaskBits - 1) / kMaskBits; }

// These two are for a mask that is not 0.
constexpr unsigned lowest_bit(Mask mask) { return static_cast<unsigned>(__builtin_ctzll(mask)); }
constexpr unsigned highest_bit(Mask mask) { return static_cast<unsigned>(63 ^ __builtin_clzll(mask)); }

// On baseline x86-64, std::popcount is a call into a library.
constexpr unsigned count_bits(Mask mask) {
  mask -= (mask >> 1U) & 0x5555555555555555U;
  mask = (mask & 0x3333333333333333U) + ((mask >> 2U) & 0x3333333333333333U);
  return static_cast<unsigned>((((mask + (mask >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56U);
}

constexpr Mask reverse_bits(Mask mask) {
  mask = ((mask >> 1U) & 0x5555555555555555U) | ((mask & 0x5555555555555555U) << 1U);
  mask = ((mask >> 2U) & 0x3333333333333333U) | ((mask & 0x3333333333333333U) << 2U);
  mask = ((mask >> 4U) & 0x0F0F0F0F0F0F0F0FU) | ((mask & 0x0F0F0F0F0F0F0F0FU) << 4U);
  return __builtin_bswap64(mask);
}

// The same values from a base that is higher by `distance`, which lies strictly between -64 and 64.
constexpr Mask rebased(Mask mask, Int distance) {
  return (mask >> std::max<Int>(distance, 0)) << std::max<Int>(-distance, 0);
}

template <class Visit>
constexpr void for_each_bit(Mask mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(lowest_bit(mask));
}

}  // namespace btlang
