// Limits on nesting and size, far above real use. docs/language.md lists them.
#pragma once

#include <cstddef>

namespace btlang {

// Brackets, blocks and operators inside one another, and lists or maps inside one another.
inline constexpr std::size_t kMaxNesting = 250;
inline constexpr std::size_t kMaxFlatZincNesting = 1000;  // Brackets. docs/minizinc.md has this one.
inline constexpr std::size_t kMaxCallDepth = 2'000;
// What calls and nesting together may take of the C++ stack. Threads have 4 MiB or more.
inline constexpr std::size_t kMaxStackBytes = std::size_t{3} << 20U;
inline constexpr std::size_t kMaxImportDepth = 100;
// Items of a list or map, and passes of one loop. A range that is never walked may be longer.
inline constexpr std::size_t kMaxItems = 50'000'000;
// The same with the items of all lists and maps inside, however often one repeats. A range counts as one.
inline constexpr std::size_t kMaxNestedItems = 1'000'000'000;
inline constexpr std::size_t kMaxTextBytes = 1'000'000'000;
// Of a constant's numerator or denominator. It keeps each operation short enough for a stop to wait for.
inline constexpr std::size_t kMaxDigits = 100'000;
inline constexpr std::size_t kMaxVariables = 20'000'000;
inline constexpr std::size_t kMaxConstraints = 50'000'000;

}  // namespace btlang
