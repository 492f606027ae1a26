// Walks over lists and maps. Their depth is limited, so these may recurse.
#pragma once

#include <utility>
#include <vector>

#include "lang/value/value.hpp"

namespace btlang {

// The items of a list, the values of a map, or the characters of a string.
inline std::vector<Value> items_of(const Value& collection) {
  check_item_count(collection.size());
  std::vector<Value> items;
  items.reserve(collection.size());
  for (Value item : collection) items.push_back(std::move(item));
  return items;
}

// A list, or a map with the keys of `model` if that is one.
inline Value shaped_like(const Value& model, std::vector<Value> items) {
  Value list = Value::list(std::move(items));
  return model.is(Kind::Map) ? Value::map(model.keys(), std::move(list)) : list;
}

template <class Change>
Value map_items(const Value& collection, const Change& change) {
  check_item_count(collection.size());
  std::vector<Value> items;
  items.reserve(collection.size());
  for (const Value item : collection) items.push_back(change(item));
  return shaped_like(collection, std::move(items));
}

// Calls `visit` on everything inside that is no list or map, in order.
template <class Visit>
void for_each_leaf(const Value& value, const Visit& visit) {
  if (!value.is_collection()) return visit(value);
  check_item_count(value.size());
  for (const Value item : value) for_each_leaf(item, visit);
}

inline void append_leaves(const Value& value, std::vector<Value>& leaves) {
  for_each_leaf(value, [&](const Value& leaf) {
    check_item_count(leaves.size() + 1);
    leaves.push_back(leaf);
  });
}

template <class Change>
Value map_leaves(const Value& value, const Change& change) {
  if (!value.is_collection()) return change(value);
  return map_items(value, [&](const Value& item) -> Value { return map_leaves(item, change); });
}

// These two skip the parts that are constant.
template <class Visit>
void for_each_symbol(const Value& value, const Visit& visit) {
  if (value.is(Kind::Symbol)) return visit(value);
  if (value.is_constant()) return;
  for (const Value item : value) for_each_symbol(item, visit);
}

template <class Change>
Value map_symbols(const Value& value, const Change& change) {
  if (value.is(Kind::Symbol)) return change(value);
  if (value.is_constant()) return value;
  return map_items(value, [&](const Value& item) -> Value { return map_symbols(item, change); });
}

}  // namespace btlang
