#include "runtime/model/constant_table.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>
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

std::optional<ConstantTable> ConstantTable::sorted(std::size_t width, std::size_t key_width) const {
  const auto precedes = [&](std::size_t first, std::size_t second) {
    std::size_t column = 0;
    while (column + 1 < key_width && (*this)[first * width + column] == (*this)[second * width + column])
      ++column;
    return (*this)[first * width + column] < (*this)[second * width + column];
  };
  std::vector<std::size_t> order(size() / width);
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::is_sorted(order, precedes)) return std::nullopt;
  std::ranges::stable_sort(order, precedes);
  std::vector<Int> values;
  values.reserve(size());
  for (const std::size_t row : order) {
    for (std::size_t column = 0; column < width; ++column) values.push_back((*this)[row * width + column]);
  }
  return ConstantTable(std::move(values));
}

std::optional<std::size_t> ConstantTable::find_row(std::size_t width, std::span<const Int> key) const {
  const auto compare = [&](std::size_t row) {
    std::size_t column = 0;
    while (column + 1 < key.size() && (*this)[row * width + column] == key[column]) ++column;
    return (*this)[row * width + column] <=> key[column];
  };
  const auto rows = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(size() / width));
  const auto row =
      std::ranges::partition_point(rows, [&](std::size_t each) { return std::is_lt(compare(each)); });
  return row != rows.end() && std::is_eq(compare(*row)) ? std::optional(*row * width) : std::nullopt;
}

std::size_t ConstantTable::hash() const {
  constexpr std::size_t kMostBytesHashed = std::size_t{1} << 16U;
  const auto raw = bytes_.empty() ? std::as_bytes(values()) : std::as_bytes(bytes());
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(raw.data()), std::min(raw.size(), kMostBytesHashed)});
}

}  // namespace btlang
