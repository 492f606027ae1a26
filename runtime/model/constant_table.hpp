#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/model/domain.hpp"

namespace btlang {

// A list of constants that many terms may share. A text grid takes a byte for each cell.
class ConstantTable {
 public:
  explicit ConstantTable(std::vector<Int> values);
  explicit ConstantTable(std::vector<std::uint8_t> bytes);

  [[nodiscard]] std::size_t size() const { return values_.size() + bytes_.size(); }
  Int operator[](std::size_t index) const { return bytes_.empty() ? values_[index] : bytes_[index]; }
  [[nodiscard]] Interval bounds() const { return bounds_; }
  [[nodiscard]] std::size_t hash() const;

  // These two read it as rows of this width, and order them by their first `key_width` entries.
  // Nothing if they are in order already. Of rows with one key, the earlier stays first.
  [[nodiscard]] std::optional<ConstantTable> sorted(std::size_t width, std::size_t key_width) const;
  // For rows in order: where the first that starts with the key begins.
  [[nodiscard]] std::optional<std::size_t> find_row(std::size_t width, std::span<const Int> key) const;

  // The entries stand in one of these two; the other is empty.
  [[nodiscard]] std::span<const Int> values() const { return values_; }
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }

  bool operator==(const ConstantTable&) const = default;

 private:
  std::vector<Int> values_;
  std::vector<std::uint8_t> bytes_;
  Interval bounds_;
};

}  // namespace btlang
