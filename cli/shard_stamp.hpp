#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace btlang::cli {

// Raise it with any change to the stamp. Which part of a search a shard gets may change with btlang's
// version, which is in the fingerprint.
inline constexpr Int kShardFormat = 1;

// What a shard's closing line says of it, so that merging needs no spec.
struct ShardStamp {
  Shard shard;
  std::string fingerprint;  // Of all that must be the same in every shard.
  Goal goal = Goal::One;
  std::optional<std::uint64_t> limit;
  std::uint64_t solutions = 0;  // The lines before the closing one.
  std::vector<Int> rank;        // Of two shards' best solutions, the one that is lower in this is better.
  bool is_state_spec = false;
};

ShardStamp stamp_of(const Spec& spec, const Request& request, const Answer& answer, std::uint64_t solutions);

Value to_value(const ShardStamp& stamp);
// Throws Error for another format.
ShardStamp read_stamp(const Value& value);

// The field of a JSON object. Throws Error if it is missing or of another kind.
Value field(const Value& object, std::string_view name, Kind kind);

}  // namespace btlang::cli
