#pragma once

#include <algorithm>
#include <vector>

#include "lang/value/item_index.hpp"
#include "lang/value/value.hpp"

namespace btlang {

// Numbers constants from 0, in the order in which they first come.
class DistinctValues {
 public:
  std::size_t add(const Value& constant) {
    if (index_.empty() && values_.size() > kLongestScannedList) index_ = ItemIndex(values_);
    const std::size_t position =
        index_.empty() ? static_cast<std::size_t>(std::ranges::find(values_, constant) - values_.begin())
                       : index_.add(values_, constant, values_.size());
    if (position == values_.size()) values_.push_back(constant);
    return position;
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] Value list() && { return Value::indexed_list(std::move(values_), std::move(index_)); }

 private:
  std::vector<Value> values_;
  ItemIndex index_;  // Empty while there are few.
};

}  // namespace btlang
