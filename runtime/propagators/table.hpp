#pragma once

#include <algorithm>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Keeps the values that stand in a row whose other values are all present. Sets of rows are bit sets, as in
// Compact-Table (Demeulenaere and others), but they are not kept between calls.
class TablePropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  explicit TablePropagator(const Table& table) {
    const std::size_t arity = table.items.size();
    const std::size_t rows = table.rows.size() / arity;
    words_ = (rows + kMaskBits - 1) / kMaskBits;
    live_.resize(words_);
    reached_.resize(words_);
    for (std::size_t at = 0; at < arity; ++at) {
      Column& column = columns_.emplace_back(Column{View{table.items[at]}, {}, {}});
      for (std::size_t row = 0; row < rows; ++row) column.values.push_back(table.rows[row * arity + at]);
      std::ranges::sort(column.values);
      column.values.erase(std::unique(column.values.begin(), column.values.end()), column.values.end());
      column.rows.resize(column.values.size() * words_);
      for (std::size_t row = 0; row < rows; ++row) {
        const auto place = std::ranges::lower_bound(column.values, table.rows[row * arity + at]);
        column.rows[(place - column.values.begin()) * words_ + row / kMaskBits] |= Mask{1}
                                                                                   << (row % kMaskBits);
      }
    }
  }

  void subscribe(Triggers& triggers) const {
    for (const Column& column : columns_) triggers.on_values(column.item);
  }
  [[nodiscard]] std::size_t size() const { return columns_.size() * (words_ + 4); }

  // Compiling has removed the values that stand in no row at all.
  template <Store S>
  bool propagate(S& store) {
    std::ranges::fill(live_, ~Mask{0});
    for (const Column& column : columns_) {
      std::ranges::fill(reached_, 0);
      for_each_present(store, column, [&](Int /*value*/, const Mask* rows) {
        for (std::size_t word = 0; word < words_; ++word) reached_[word] |= rows[word];
        return true;
      });
      for (std::size_t word = 0; word < words_; ++word) live_[word] &= reached_[word];
    }
    if (!meets_live(live_.data())) return store.fail([&](auto& why) { name_others(why, nullptr); });
    return std::ranges::all_of(columns_, [&](const Column& column) {
      return store.fixed(column.item) || for_each_present(store, column, [&](Int value, const Mask* rows) {
               return meets_live(rows) ||
                      store.remove(column.item, value, [&](auto& why) { name_others(why, &column); });
             });
    });
  }

 private:
  struct Column {
    View item;
    std::vector<Int> values;
    std::vector<Mask> rows;  // Those of each value.
  };

  template <Store S, class Visit>
  bool for_each_present(const S& store, const Column& column, const Visit& visit) const {
    const Int max = store.max(column.item);
    auto value = std::ranges::lower_bound(column.values, store.min(column.item));
    for (; value != column.values.end() && *value <= max; ++value) {
      const Mask* rows = column.rows.data() + (value - column.values.begin()) * words_;
      if (store.contains(column.item, *value) && !visit(*value, rows)) return false;
    }
    return true;
  }

  [[nodiscard]] bool meets_live(const Mask* rows) const {
    for (std::size_t word = 0; word < words_; ++word) {
      if ((rows[word] & live_[word]) != 0) return true;
    }
    return false;
  }

  template <class Why>
  void name_others(Why& why, const Column* pruned) const {
    for (const Column& column : columns_) {
      if (&column != pruned) why.domain_of(column.item);
    }
  }

  std::vector<Column> columns_;
  std::size_t words_;
  std::vector<Mask> live_;
  std::vector<Mask> reached_;
};

}  // namespace btlang
