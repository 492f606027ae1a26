#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/print/report.hpp"
#include "cli/shard_stamp.hpp"

namespace btlang::cli {

// The --json output of one finished shard. A file may hold several, one after the other.
struct ShardOutput {
  std::string path;
  std::uint64_t position = 0;  // The bytes before it in the file.
  ShardStamp stamp;
  Report report;
  std::vector<std::string> kept_lines;  // Its solutions, if the file cannot be read again.

  // Passes the lines of its first solutions.
  void read_solutions(std::uint64_t count, const std::function<void(std::string_view)>& use) const;
};

// All the shards of one run, in order. Throws an Error that names each one that is missing, repeated, cut
// off, stopped early or from another run.
std::vector<ShardOutput> read_shards(std::span<const std::string> paths);

}  // namespace btlang::cli
