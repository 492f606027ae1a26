#pragma once

#include <optional>
#include <vector>

#include "lang/eval/algebra.hpp"
#include "lang/eval/identity_cache.hpp"

namespace btlang {

// Finds where a key stands in a list of distinct constant keys.
class KeyFinder {
 public:
  explicit KeyFinder(Algebra& algebra) : algebra_(&algebra) {}

  // From 0. The key may depend on variables, and the position is undefined where it is none of the keys.
  Term position(const Value& keys, const Value& key, Traits& traits);

 private:
  // The position of each key, by an index from 0. With no table, the index is the position.
  using Positions = std::optional<TableId>;

  // For a key in some coding. Its index is its code less the least of these.
  struct ByCode {
    Domain codes;
    bool is_dense = false;  // Otherwise a table would be too large.
    Positions positions;
  };

  // For tuples of some length. Each part is placed among the values that the keys have there, which gives a
  // cell of a table.
  struct ByParts {
    std::vector<Value> parts;  // Empty if a table would be too large, or the keys are of other shapes.
    bool has_gaps = false;     // These hold -1.
    Positions positions;
  };

  Positions table_of(std::vector<Int> positions);
  Term look_up(const Positions& positions, Term index);
  ByCode arrange_by_code(const Value& keys, const Coding& coding);
  ByParts arrange_by_parts(const Value& keys, std::size_t length);
  Term by_comparing(const Value& keys, const Value& key, Traits& traits);
  Term of_symbol(const Value& keys, const Value& key, Traits& traits);
  Term of_tuple(const Value& keys, const Value& key, Traits& traits);

  Algebra* algebra_;
  IdentityCache<Coding, ByCode> by_code_;
  IdentityCache<std::size_t, ByParts> by_parts_;
};

}  // namespace btlang
