#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace btlang {

// For each choice among up to 8 lanes, their numbers in 4 bits each. Highway 1.0's own Compress has such a
// table too, but GCC copies it to the stack on every call.
inline constexpr auto kChosenLanes = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t chosen = 1; chosen < table.size(); ++chosen) {
    table[chosen] = table[chosen & (chosen - 1)] << 4U | static_cast<std::uint32_t>(std::countr_zero(chosen));
  }
  return table;
}();

}  // namespace btlang
