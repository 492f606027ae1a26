#pragma once

#include <unordered_map>
#include <vector>

#include "lang/value/value.hpp"

namespace btlang {

// Numbers constants from 0, in the order in which they first come.
class DistinctValues {
 public:
  std::size_t add(const Value& constant) {
    const auto [entry, is_new] = positions_.try_emplace(constant, values_.size());
    if (is_new) values_.push_back(constant);
    return entry->second;
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] Value list() const { return Value::list(values_); }

 private:
  std::unordered_map<Value, std::size_t, ValueHash> positions_;
  std::vector<Value> values_;
};

}  // namespace btlang
