#pragma once

#include <cstdint>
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
