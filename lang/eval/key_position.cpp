#include "lang/eval/key_position.hpp"

#include <algorithm>

#include "lang/eval/checks.hpp"
#include "lang/value/distinct_values.hpp"

namespace btlang {
namespace {

// Whether a table with this many entries is a fair price for looking up so many keys.
bool worth_a_table(Wide entries, std::size_t keys) {
  constexpr Wide kAlwaysWorthIt = 4096;
  constexpr Wide kEntriesPerKey = 64;
  return entries <= kAlwaysWorthIt + (kEntriesPerKey * keys);
}

Term nowhere(Traits& traits) {
  traits.defined = Terms::kFalse;
  return Terms::kFalse;
}

Term by_comparing(Algebra& algebra, const Value& keys, const Value& key, Traits& traits) {
  std::vector<Term> matches;
  std::vector<Addend> weighted;
  for (const Value candidate : keys) {
    matches.push_back(algebra.equal(key, candidate, traits));
    weighted.push_back({std::ssize(weighted), matches.back()});
  }
  algebra.require(algebra.builder().any_of(matches), traits);
  return algebra.builder().sum(weighted);
}

// `positions` has an entry for each value of `index` from 0.
Term by_table(TermBuilder& builder, Term index, std::vector<Int> positions) {
  bool is_identity = true;
  for (std::size_t at = 0; at < positions.size(); ++at)
    is_identity = is_identity && std::cmp_equal(positions[at], at);
  return is_identity ? index : builder.lookup(index, builder.constants(ConstantTable(std::move(positions))));
}

Term of_symbol(Algebra& algebra, const Value& keys, const Value& key, Traits& traits) {
  TermBuilder& builder = algebra.builder();
  if (const auto range = keys.as_range(); range && range->step == 1) {
    const Term term = algebra.integer(key, traits);
    algebra.require(builder.member(term, Domain(range->first, range->at(range->size - 1))), traits);
    return builder.affine(1, term, -range->first);
  }
  const Symbol symbol = key.as_symbol();
  std::vector<Int> codes;
  std::vector<Int> owners;
  for (std::size_t position = 0; position < keys.size(); ++position) {
    // A key that the variable cannot be is no slip, but one of another kind is.
    const Value own = keys.at(position);
    const bool is_string = own.is(Kind::String) && has_type(key, Coding::Type::String);
    const auto code = is_string ? symbol.coding.encode(own) : algebra.constant_code(own, symbol.coding);
    if (!code) continue;
    codes.push_back(*code);
    owners.push_back(static_cast<Int>(position));
  }
  const Domain found = Domain::of_values(codes);
  if (found.empty()) return nowhere(traits);
  if (!worth_a_table(Wide{found.max()} - found.min(), keys.size()))
    return by_comparing(algebra, keys, key, traits);
  algebra.require(builder.member(symbol.term, found), traits);
  std::vector<Int> positions(static_cast<std::size_t>(found.max() - found.min() + 1));
  for (std::size_t at = 0; at < codes.size(); ++at) positions[codes[at] - found.min()] = owners[at];
  return by_table(builder, builder.affine(1, symbol.term, -found.min()), std::move(positions));
}

// Each part of the key is placed among the values that the keys have there, which gives a cell of a dense
// table.
Term of_tuple(Algebra& algebra, const Value& keys, const Value& key, Traits& traits) {
  std::vector<DistinctValues> parts(key.size());
  for (const Value candidate : keys) {
    if (!candidate.is(Kind::List) || candidate.size() != key.size())
      return by_comparing(algebra, keys, key, traits);
    for (std::size_t part = 0; part < parts.size(); ++part) parts[part].add(candidate.at(part));
  }
  Wide cell_count = 1;
  for (const DistinctValues& part : parts) {
    cell_count *= part.size();
    if (!worth_a_table(cell_count, keys.size())) return by_comparing(algebra, keys, key, traits);
  }
  std::vector<Int> positions(static_cast<std::size_t>(cell_count), -1);
  for (std::size_t position = 0; position < keys.size(); ++position) {
    std::size_t cell = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      cell = (cell * parts[part].size()) + parts[part].add(keys.at(position).at(part));
    }
    positions[cell] = static_cast<Int>(position);
  }
  TermBuilder& builder = algebra.builder();
  Term cell = builder.constant(0);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Term place = key_position(algebra, parts[part].list(), key.at(part), traits);
    cell = builder.plus(builder.affine(static_cast<Int>(parts[part].size()), cell), place);
  }
  const bool has_gaps = positions.size() > keys.size();
  const Term position = by_table(builder, cell, std::move(positions));
  if (has_gaps) algebra.require(builder.less_equal(builder.constant(0), position), traits);
  return position;
}

}  // namespace

Term key_position(Algebra& algebra, const Value& keys, const Value& key, Traits& traits) {
  if (key.is_constant()) {
    if (algebra.member(key, keys, traits) == Terms::kFalse) return nowhere(traits);
    return algebra.builder().constant(static_cast<Int>(keys.position_of(key).value()));
  }
  algebra.absorb(key, traits);
  if (keys.size() == 0 || is_typeless(key)) return nowhere(traits);
  if (!keys.as_range()) check_item_count(keys.size());
  if (key.is(Kind::Map)) throw_wrong_kind("a key", key);
  return key.is(Kind::List) ? of_tuple(algebra, keys, key, traits) : of_symbol(algebra, keys, key, traits);
}

}  // namespace btlang
