#include "lang/eval/key_finder.hpp"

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

}  // namespace

Term KeyFinder::by_comparing(const Value& keys, const Value& key, Traits& traits) {
  std::vector<Term> matches;
  std::vector<Addend> weighted;
  for (const Value candidate : keys) {
    matches.push_back(algebra_->equal(key, candidate, traits));
    weighted.push_back({std::ssize(weighted), matches.back()});
  }
  algebra_->require(algebra_->builder().any_of(matches), traits);
  return algebra_->builder().sum(weighted);
}

KeyFinder::Positions KeyFinder::table_of(std::vector<Int> positions) {
  for (std::size_t at = 0; at < positions.size(); ++at) {
    if (std::cmp_not_equal(positions[at], at))
      return algebra_->builder().constants(ConstantTable(std::move(positions)));
  }
  return std::nullopt;
}

Term KeyFinder::look_up(const Positions& positions, Term index) {
  return positions ? algebra_->builder().lookup(index, *positions) : index;
}

KeyFinder::ByCode KeyFinder::arrange_by_code(const Value& keys, const Coding& coding) {
  check_item_count(keys.size());
  if (coding.alphabet != nullptr) algebra_->check_spelling(keys, *coding.alphabet);
  std::vector<Int> codes;
  std::vector<Int> owners;
  for (std::size_t position = 0; position < keys.size(); ++position) {
    poll_stop_at(position);
    // A key that the variable cannot be is no slip, but one of another kind is.
    const Value own = keys.at(position);
    const bool is_string = own.is(Kind::String) && coding.type == Coding::Type::String;
    const auto code = is_string ? coding.encode(own) : algebra_->constant_code(own, coding);
    if (!code) continue;
    codes.push_back(*code);
    owners.push_back(static_cast<Int>(position));
  }
  const Domain found = Domain::of_values(codes);
  if (found.empty() || !worth_a_table(Wide{found.max()} - found.min(), keys.size())) return {found};
  std::vector<Int> positions(static_cast<std::size_t>(found.max() - found.min() + 1));
  for (std::size_t at = 0; at < codes.size(); ++at) positions[codes[at] - found.min()] = owners[at];
  return {found, true, table_of(std::move(positions))};
}

Term KeyFinder::of_symbol(const Value& keys, const Value& key, Traits& traits) {
  TermBuilder& builder = algebra_->builder();
  if (const auto range = keys.as_range(); range && range->step == 1) {
    const Term term = algebra_->integer(key, traits);
    algebra_->require(builder.member(term, Domain(range->first, range->at(range->size - 1))), traits);
    return builder.affine(1, term, -range->first);
  }
  const Symbol symbol = key.as_symbol();
  const auto found = by_code_.get(keys, symbol.coding, [&] { return arrange_by_code(keys, symbol.coding); });
  if (found->codes.empty()) return nowhere(traits);
  if (!found->is_dense) return by_comparing(keys, key, traits);
  algebra_->require(builder.member(symbol.term, found->codes), traits);
  return look_up(found->positions, builder.affine(1, symbol.term, -found->codes.min()));
}

KeyFinder::ByParts KeyFinder::arrange_by_parts(const Value& keys, std::size_t length) {
  std::vector<DistinctValues> parts(length);
  for (const Value candidate : keys) {
    if (!candidate.is(Kind::List) || candidate.size() != length) return {};
    for (std::size_t part = 0; part < length; ++part) parts[part].add(candidate.at(part));
  }
  Wide cell_count = 1;
  for (const DistinctValues& part : parts) {
    cell_count *= part.size();
    if (!worth_a_table(cell_count, keys.size())) return {};
  }
  std::vector<Int> positions(static_cast<std::size_t>(cell_count), -1);
  for (Int position = 0; const Value candidate : keys) {
    std::size_t cell = 0;
    for (std::size_t part = 0; part < length; ++part) {
      cell = (cell * parts[part].size()) + parts[part].add(candidate.at(part));
    }
    positions[cell] = position++;
  }
  ByParts arranged{.has_gaps = positions.size() > keys.size(), .positions = table_of(std::move(positions))};
  for (DistinctValues& part : parts) arranged.parts.push_back(std::move(part).list());
  return arranged;
}

Term KeyFinder::of_tuple(const Value& keys, const Value& key, Traits& traits) {
  const auto found = by_parts_.get(keys, key.size(), [&] { return arrange_by_parts(keys, key.size()); });
  if (found->parts.empty()) return by_comparing(keys, key, traits);
  TermBuilder& builder = algebra_->builder();
  Term cell = builder.constant(0);
  for (std::size_t part = 0; part < key.size(); ++part) {
    const Term place = position(found->parts[part], key.at(part), traits);
    cell = builder.plus(builder.affine(static_cast<Int>(found->parts[part].size()), cell), place);
  }
  const Term place = look_up(found->positions, cell);
  if (found->has_gaps) algebra_->require(builder.less_equal(builder.constant(0), place), traits);
  return place;
}

Term KeyFinder::position(const Value& keys, const Value& key, Traits& traits) {
  if (key.is_constant()) {
    if (algebra_->member(key, keys, traits) == Terms::kFalse) return nowhere(traits);
    return algebra_->builder().constant(static_cast<Int>(keys.position_of(key).value()));
  }
  algebra_->absorb(key, traits);
  if (keys.size() == 0 || is_typeless(key)) return nowhere(traits);
  if (key.is(Kind::Map)) throw_wrong_kind("a key", key);
  if (!key.is(Kind::List)) return of_symbol(keys, key, traits);
  check_item_count(keys.size());
  return of_tuple(keys, key, traits);
}

}  // namespace btlang
