// The sizes at which compiling changes from one encoding to another. None of them affects an answer.
#pragma once

#include <cstdint>

namespace btlang::threshold {

// Widths of domains that get an atom for each value.
inline constexpr std::uint64_t kValuesWhenCompared = 64;  // Compared with a constant.
inline constexpr std::uint64_t kValuesWhenDiffering = 256;
inline constexpr std::uint64_t kValuesWhenDistinct = 4096;
inline constexpr std::uint64_t kValuesWhenKey = 1U << 16U;
inline constexpr std::uint64_t kValueAtomsInAll = 1U << 23U;
// A wider one gets them too once it is compared with a constant for every this many values.
inline constexpr std::uint64_t kValuesPerComparison = 8;

inline constexpr std::uint64_t kValuesInClauses = 40;  // Two variables are compared value by value.
inline constexpr std::uint64_t kValuesInMap = 256;     // A function of one variable becomes a Lookup.
inline constexpr std::uint64_t kValuesInFunctionTable =
    16;                                            // Of each of two operands, for a table of results.
inline constexpr std::uint64_t kItemsInPairs = 3;  // Wide items that differ with exceptions, pair by pair.
inline constexpr std::uint64_t kHolesInSum = 4;    // A sum avoids them without a variable of its own.

inline constexpr std::uint64_t kCellsInGridTable = 1024;  // A lookup by row and column becomes a table.
inline constexpr std::uint64_t kRowsTabulated = 4096;
inline constexpr std::uint64_t kSpareRowsInAll = 100'000;  // Of tables that only strengthen an encoding.
inline constexpr std::uint64_t kStepsTabulatedInAll = 3'000'000;
inline constexpr std::uint64_t kCellsInClauses = 400'000;  // A larger table keeps its propagator.

inline constexpr std::uint64_t kOrderedPairs = 300'000;  // Of tasks, each with a literal for its order.
inline constexpr std::uint64_t kTasksInEdgeFinding = 128;

inline constexpr std::uint32_t kRecursionDepth = 100;

}  // namespace btlang::threshold
