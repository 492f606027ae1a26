#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace btlang::flatzinc {

// The standard flags of a FlatZinc solver, and the bytes that a search may plan with.
struct Options {
  std::string file;
  bool all = false;
  bool intermediate = false;
  bool free_search = false;
  bool statistics = false;
  std::optional<std::uint64_t> solutions;  // 0 asks for all.
  unsigned threads = 1;
  std::int64_t seed = 0;
  std::uint64_t milliseconds = 0;  // 0 is no limit.
  std::size_t memory_limit = SIZE_MAX;
};

}  // namespace btlang::flatzinc
