// GMP's C++ classes take `long` but not `long long`, and on macOS the 64-bit integers are `long long`.
#pragma once

#include <cstdint>

namespace btlang {

static_assert(sizeof(long) == sizeof(std::int64_t), "btlang needs a system where `long` has 64 bits");

constexpr long gmp_word(std::int64_t value) { return value; }
constexpr unsigned long gmp_word(std::uint64_t value) { return value; }

}  // namespace btlang
