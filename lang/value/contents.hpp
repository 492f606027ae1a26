// What a Value keeps on the heap, other than an Array.
#pragma once

#include <gmpxx.h>

#include <memory>

#include "lang/value/item_index.hpp"
#include "lang/value/value.hpp"

namespace btlang {

struct BigNumber {
  mpq_class value;  // In lowest terms.
};

struct Value::Big : Object {
  BigNumber number;
};

struct Value::Text : Object {
  std::string bytes;
  std::vector<std::uint32_t> starts;  // Of each character, and the end. Empty if each is one byte.
  std::unique_ptr<Place> stray_cause;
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
