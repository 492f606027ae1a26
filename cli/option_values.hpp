// The values that options take. Each function throws Error with what it expected.
#pragma once

#include <string_view>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace btlang::cli {

std::uint64_t parse_whole_number(std::string_view text, std::uint64_t least, std::uint64_t most = UINT64_MAX);
double parse_seconds(std::string_view text);
std::size_t parse_size(std::string_view text);
Shard parse_shard(std::string_view text);
Setting parse_setting(std::string_view text);

}  // namespace btlang::cli
