#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/print/format.hpp"
#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace btlang::cli {

struct Options {
  std::vector<std::string> files;  // The spec, or the shards to merge.
  std::vector<Setting> settings;
  std::vector<std::string> data_files;

  std::optional<Goal> goal;
  std::optional<std::uint64_t> limit;
  std::optional<std::string> each;
  std::optional<std::uint64_t> generate;
  bool check = false;
  std::optional<Shard> shard;
  bool merge = false;

  bool explain = false;
  bool trace = false;
  bool plain = false;
  std::optional<std::string> html;

  std::optional<unsigned> threads;
  std::optional<double> time_limit;
  std::optional<std::size_t> memory_limit;
  std::optional<std::uint64_t> seed;
  std::shared_ptr<Parameters> parameters;  // Never null once parsed.

  FormatKind format = FormatKind::Text;
  bool stats = false;

  // Where the command line only asks for a text, such as the help, this is it.
  std::optional<std::string> reply;
};

// Throws Error.
Options parse_options(int argc, const char* const* argv);

}  // namespace btlang::cli
