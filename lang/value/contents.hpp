// What a Value keeps on the heap.
#pragma once

#include <memory>

#include "lang/value/value.hpp"

namespace btlang {

// Finds the items of a list by their hashes.
class ItemIndex {
 public:
  std::optional<std::size_t> find(const Value& list, const Value& item);

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;

  void fill(const Value& list);
  std::uint32_t& slot_for(const Value& list, const Value& item);

  std::vector<std::uint32_t> slots_;
};

struct Value::Text : Object {
  std::string bytes;
  std::vector<std::uint32_t> starts;  // Of each character, and the end. Empty if each is one byte.
  std::unique_ptr<Place> stray_cause;
};

struct Value::Array : Object {
  std::vector<Value> items;
  std::unique_ptr<ItemIndex> index;
  bool searched = false;
};

struct Value::Generated : Object {
  std::size_t size = 0;
  std::function<Value(std::size_t)> item;
  ItemIndex index;
};

struct Value::Map : Object {
  Value keys;
  Value values;
  bool loose = false;
};

}  // namespace btlang
