#include "runtime/model/constant_table.hpp"

#include <functional>
#include <string_view>

namespace btlang {
namespace {

template <class Entry>
Interval bounds_of(const std::vector<Entry>& entries) {
  if (entries.empty()) return {};
  Entry min = entries[0];
  Entry max = entries[0];
  for (const Entry entry : entries) {
    min = std::min(min, entry);
    max = std::max(max, entry);
  }
  return {min, max};
}

}  // namespace

ConstantTable::ConstantTable(std::vector<Int> values)
    : values_(std::move(values)), bounds_(bounds_of(values_)) {}

ConstantTable::ConstantTable(std::vector<std::uint8_t> bytes)
    : bytes_(std::move(bytes)), bounds_(bounds_of(bytes_)) {}

std::size_t ConstantTable::hash() const {
  constexpr std::size_t kMostBytesHashed = std::size_t{1} << 16U;
  const auto raw = bytes_.empty() ? std::as_bytes(values()) : std::as_bytes(bytes());
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(raw.data()), std::min(raw.size(), kMostBytesHashed)});
}

}  // namespace btlang
