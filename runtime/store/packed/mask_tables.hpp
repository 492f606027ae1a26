// Propagators for tables of narrow variables. Each keeps just the values that have support.
#pragma once

#include <array>
#include <vector>

#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// Two different variables, as the second's allowed values for each value of the first.
class MaskPair {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  MaskPair(const Domains& domains, Var first, Var second)
      : first_(first.index()), second_(second.index()), allowed_(highest_bit(domains.bits(first_)) + 1) {}

  void allow(const Domains& domains, Int first, Int second) {
    if (!domains.contains({Var::at(first_)}, first) || !domains.contains({Var::at(second_)}, second)) return;
    allowed_[static_cast<std::size_t>(first - domains.base(first_))] |=
        bit_at(static_cast<std::uint64_t>(second - domains.base(second_)));
  }

  void subscribe(Triggers& triggers) const { triggers.loses_value = {Var::at(first_), Var::at(second_)}; }
  [[nodiscard]] std::size_t size() const { return 2 + allowed_.size() / 4; }

  bool propagate(PackedStore& store) const {
    const Mask seconds = store.bits(second_);
    Mask supported = 0;
    Mask reached = 0;
    for_each_bit(store.bits(first_), [&](unsigned place) {
      supported |= bit_at(place) & all_bits_if((allowed_[place] & seconds) != 0);
      reached |= allowed_[place];
    });
    if (!store.keep_bits(first_, supported) || !store.keep_bits(second_, reached)) return false;
    return store.retire_if(at_most_one_bit(supported) || at_most_one_bit(reached & seconds)) && store.rest();
  }

 private:
  std::uint32_t first_;
  std::uint32_t second_;
  std::vector<Mask> allowed_;
};

// A Table whose sets of rows fit a few words.
template <std::size_t kWords>
class MaskTable {
 public:
  static constexpr Cost kCost = Cost::Linear;

  MaskTable(const Domains& domains, const Table& table) {
    const std::size_t arity = table.items.size();
    for (std::size_t at = 0; at < arity; ++at) {
      const std::uint32_t variable = table.items[at].index();
      const std::size_t first = rows_.size();
      columns_.push_back({variable, static_cast<std::uint32_t>(first)});
      rows_.resize(first + highest_bit(domains.bits(variable)) + 1);
      for (std::size_t row = 0; row < table.rows.size() / arity; ++row) {
        const Int value = table.rows[row * arity + at];
        if (!domains.contains({table.items[at]}, value)) continue;
        rows_[first + static_cast<std::size_t>(value - domains.base(variable))][row / kMaskBits] |=
            bit_at(row);
      }
    }
  }

  void subscribe(Triggers& triggers) const {
    for (const Column column : columns_) triggers.loses_value.push_back(Var::at(column.variable));
  }
  [[nodiscard]] std::size_t size() const { return 4 * columns_.size() + rows_.size() * (kWords + 2) / 16; }

  bool propagate(PackedStore& store) const {
    Rows live;
    live.fill(~Mask{0});
    for (const auto [variable, first] : columns_) {
      Rows reached{};
      for (Mask left = store.bits(variable); left != 0; left &= left - 1) {
        const Rows& rows = rows_[first + lowest_bit(left)];
#pragma GCC unroll 16
        for (std::size_t word = 0; word < kWords; ++word) reached[word] |= rows[word];
      }
#pragma GCC unroll 16
      for (std::size_t word = 0; word < kWords; ++word) live[word] &= reached[word];
    }
    unsigned open = 0;
    for (const auto [variable, first] : columns_) {
      Mask supported = 0;
      for (Mask left = store.bits(variable); left != 0; left &= left - 1) {
        supported |= left & -left & all_bits_if(meet(live, rows_[first + lowest_bit(left)]));
      }
      if (!store.keep_bits(variable, supported)) return false;
      open += at_most_one_bit(supported) ? 0 : 1;
    }
    return store.retire_if(open <= 1) && store.rest();
  }

 private:
  using Rows = std::array<Mask, kWords>;

  struct Column {
    std::uint32_t variable;
    std::uint32_t first;  // In `rows_`, which has the rows of each of its values.
  };

  static bool meet(const Rows& first, const Rows& second) {
    Mask common = 0;
#pragma GCC unroll 16
    for (std::size_t word = 0; word < kWords; ++word) common |= first[word] & second[word];
    return common != 0;
  }

  std::vector<Column> columns_;
  std::vector<Rows> rows_;
};

}  // namespace btlang
