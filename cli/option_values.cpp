#include "cli/option_values.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "lang/data/characters.hpp"

namespace btlang::cli {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

// A number above 0, and the unit after it in lower case.
std::optional<std::pair<double, std::string>> amount(std::string_view text) {
  // Apple's library has no from_chars for a double.
  const std::string terminated(text);
  char* unit = nullptr;
  const double number = std::strtod(terminated.c_str(), &unit);
  if (!std::isfinite(number) || number <= 0) return std::nullopt;
  return std::pair(number, ascii_lower_case(without_outer_spaces(unit)));
}

}  // namespace

std::uint64_t parse_whole_number(std::string_view text, std::uint64_t least, std::uint64_t most) {
  if (const auto number = whole_number(text); number && *number >= least && *number <= most) return *number;
  throw Error(most == UINT64_MAX ? fmt::format("a whole number from {} up", least)
                                 : fmt::format("a whole number from {} to {}", least, most));
}

double parse_seconds(std::string_view text) {
  if (const auto time = amount(text)) {
    for (const auto& [unit, seconds] :
         {std::pair{"", 1.0}, {"ms", 0.001}, {"s", 1.0}, {"m", 60.0}, {"h", 3600.0}}) {
      if (time->second == unit) return time->first * seconds;
    }
  }
  throw Error("a time above 0, such as 10, 0.5, 30m or 2h");
}

std::size_t parse_size(std::string_view text) {
  constexpr double kLeast = 1 << 20;
  constexpr double kMost = 1e18;
  if (const auto size = amount(text)) {
    double bytes = size->first;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
      const bool matches =
          size->second == prefix || size->second == prefix + "b" || size->second == prefix + "ib";
      if (matches && bytes >= kLeast) return static_cast<std::size_t>(std::min(bytes, kMost));
      bytes *= 1024;
    }
  }
  throw Error("a size of 1M or more, such as 500M or 4G");
}

Shard parse_shard(std::string_view text) {
  constexpr std::uint64_t kMostShards = 1'000'000;
  const std::size_t slash = text.find('/');
  const std::uint64_t index = whole_number(text.substr(0, slash)).value_or(0);
  const std::uint64_t count =
      slash == std::string_view::npos ? 0 : whole_number(text.substr(slash + 1)).value_or(0);
  if (index < 1 || index > count || count > kMostShards) {
    throw Error(fmt::format("I/N, such as 3/16, with I from 1 to N and N up to {}", kMostShards));
  }
  return {static_cast<std::uint32_t>(index - 1), static_cast<std::uint32_t>(count)};
}

Setting parse_setting(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string_view name = without_outer_spaces(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty()) throw Error("NAME=VALUE, such as n=8");
  return {std::string(name), std::string(text.substr(equals + 1))};
}

}  // namespace btlang::cli
