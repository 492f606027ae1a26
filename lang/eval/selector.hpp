#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lang/eval/algebra.hpp"
#include "lang/eval/identity_cache.hpp"
#include "lang/eval/key_finder.hpp"

namespace btlang {

// One key between [ ]. A slice has none for an end that is left out.
struct Subscript {
  Value value;
  std::optional<Value> slice_end;
};

// Indexing and slicing, with keys that may depend on variables.
class Selector {
 public:
  using Leaf = std::function<Value(const Value&)>;
  // Told of a key that may be none of the collection's.
  using PartialKey = std::function<void(const Symbol& key, const Value& keys)>;

  Selector(Algebra& algebra, PartialKey on_partial_key)
      : algebra_(&algebra), key_finder_(algebra), on_partial_key_(std::move(on_partial_key)) {}

  // The length of a map's keys if they are tuples.
  static std::optional<std::size_t> tuple_length(const Value& collection);
  // What a constant key selects, or nothing. A tuple also goes down through nested collections.
  static std::optional<Value> find(const Value& collection, const Value& key);

  // `leaf` changes each candidate before variables choose among them; it is not for slices.
  Value select(const Value& collection, std::vector<Subscript> keys, const Leaf& leaf = {});
  Value get(const Value& collection, const Value& key, const Value& fallback);

  KeyFinder& key_finder() { return key_finder_; }

 private:
  // One level that a selection goes down. The first part at that level stands for the shape of all.
  struct Step {
    Value key;
    Value first_part;
  };

  Value slice(const Value& collection, std::span<const Subscript> keys);
  Value select_by_variables(const Value& collection, std::vector<Subscript> keys, const Leaf& leaf);
  Term position_of(const Step& step, Traits& traits);
  std::optional<ConstantColumn> table_of(const Value& collection, std::span<const Step> steps);
  std::optional<ConstantColumn> text_table(const Value& rows, const Step& columns);
  static void gather(const Value& part, const Value& part_key, std::span<const Step> steps,
                     std::vector<Value>& candidates);

  Algebra* algebra_;
  KeyFinder key_finder_;
  PartialKey on_partial_key_;
  bool missing_is_fine_ = false;
  IdentityCache<std::size_t, ConstantColumn> tables_;  // By the number of keys.
};

}  // namespace btlang
