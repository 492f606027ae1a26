// The `in` of Algebra.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/error.hpp"
#include "lang/eval/algebra.hpp"
#include "lang/eval/checks.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/long_text.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

bool is_flat_list(const Value& value) {
  if (!value.is(Kind::List)) return false;
  for (const Value item : value) {
    if (item.is_collection()) return false;
  }
  return true;
}

void check_row(const Value& row, std::size_t size) {
  if (row.is(Kind::List) && row.size() == size) return;
  throw Error(
      fmt::format("each row of this table must be a list of {} values, but one is {}", size, brief(row)),
      row.is_collection() ? ""
      : row.is(Kind::String)
          ? "`values(word)` gives the letters of a word; for each item, write `all(x in ys for x in xs)`"
          : "for each item, write `all(x in ys for x in xs)`");
}

}  // namespace

Term Algebra::member(const Value& item, const Value& collection, Traits& traits) {
  if (need_sequence(collection).is(Kind::String)) return in_text(item, collection, traits);
  if (item.is_constant() && collection.is_constant()) {
    if (const auto position = collection.position_of(item)) {
      if (!item.is_numeric() || item.is_integer()) return Terms::kTrue;
      return equal(item, collection.at(*position), traits);  // For its check of ids that read as decimals.
    }
    data_->check_among(item, collection);
    // For its error, if the item is of another kind.
    return collection.size() == 0 ? Terms::kFalse : equal(item, collection.at(0), traits);
  }
  absorb(item, traits);
  absorb(collection, traits);
  if (collection.size() == 0 || is_typeless(item)) return Terms::kFalse;
  if (const auto range = collection.as_range();
      range && !item.is_collection() && !has_type(item, Coding::Type::String)) {
    return in_range(item, *range, traits);
  }
  check_item_count(collection.size());
  if (collection.is_constant() && is_flat_list(item)) return in_table(item, collection, traits);
  if (collection.is_constant() && item.is(Kind::Symbol)) {
    const Symbol symbol = item.as_symbol();
    return builder_.member(symbol.term, *sets_.get(collection, symbol.coding, [&] {
      std::vector<Int> codes;
      for (const Value candidate : collection) {
        if (const auto code = constant_code(candidate, symbol.coding)) codes.push_back(*code);
      }
      return Domain::of_values(codes);
    }));
  }
  std::vector<Term> matches;
  for (const Value candidate : collection) matches.push_back(equal(item, candidate, traits));
  return builder_.any_of(matches);
}

Term Algebra::in_range(const Value& item, IntRange range, Traits& traits) {
  const Scaled scaled = number(item, traits);
  const auto code_at = [&](std::size_t position) {
    return saturate(Wide{range.at(position)} * scaled.denominator);
  };
  const Int first = code_at(0);
  const Int last = code_at(range.size - 1);
  const Term inside = builder_.member(scaled.term, Domain(std::min(first, last), std::max(first, last)));
  const Int stride = checked(Wide{magnitude(range.step)} * scaled.denominator);
  if (stride == 1) return inside;
  const Int phase = floor_mod(range.first, magnitude(range.step)) * scaled.denominator;
  return builder_.both(inside, builder_.equal(builder_.remainder(scaled.term, builder_.constant(stride)),
                                              builder_.constant(phase)));
}

Term Algebra::between(const Value& item, const Value& first, const Value& last, Traits& traits) {
  for (const Value* end : {&first, &last}) {
    if (end->is_constant()) {
      need_integer(*end, "the end of a range");
    } else {
      integer(*end, traits);
    }
  }
  if (first.is_constant() && last.is_constant()) {
    return member(item, make_range(first.as_integer(), Wide{last.as_integer()} + 1), traits);
  }
  const Scaled scaled = number(item, traits);
  return builder_.all_of(std::array{less(first, item, false, traits), less(item, last, false, traits),
                                    is_multiple(scaled.term, scaled.denominator)});
}

Term Algebra::in_text(const Value& item, const Value& text, Traits& traits) {
  poll_stop();
  if (item.is(Kind::String)) {
    if (find_in_long(text.as_string(), item.as_string()) != std::string_view::npos) return Terms::kTrue;
    data_->check_inside(item, text);
    return Terms::kFalse;
  }
  if (item.is(Kind::None)) return Terms::kFalse;
  absorb(item, traits);
  if (is_typeless(item)) return Terms::kFalse;
  if (!has_type(item, Coding::Type::String)) throw_incomparable(item, text);
  const Symbol symbol = item.as_symbol();
  const Value& strings = symbol.coding.alphabet->strings;
  std::vector<Int> codes;
  for (std::size_t code = 0; code < strings.size(); ++code) {
    if (in_text(strings.at(code), text, traits) == Terms::kTrue) codes.push_back(static_cast<Int>(code));
  }
  if (codes.empty()) constant_code(text, symbol.coding);  // For its report of a misspelt value.
  return builder_.member(symbol.term, Domain::of_values(codes));
}

// The constants among the items choose the rows, and the symbols are the table's columns.
std::vector<Int> Algebra::table_cells(std::span<const Value> items, const Value& rows, Traits& traits) {
  std::vector<Int> cells;
  for (const Value row : rows) {
    check_row(row, items.size());
    const std::size_t start = cells.size();
    bool possible = true;
    for (std::size_t at = 0; at < items.size(); ++at) {
      if (items[at].is_constant()) {
        possible = equal(items[at], row.at(at), traits) == Terms::kTrue && possible;
      } else {
        const auto code = constant_code(row.at(at), items[at].as_symbol().coding);
        possible = possible && code.has_value();
        cells.push_back(code.value_or(0));
      }
    }
    if (!possible) cells.resize(start);
  }
  return cells;
}

// A long table is grouped once, so that each constraint looks only at the rows that its constants choose.
Value Algebra::rows_that_agree(std::span<const Value> items, const Value& rows, Traits& traits) {
  std::vector<std::size_t> fixed;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (items[at].is_constant()) fixed.push_back(at);
  }
  if (fixed.empty() || !decltype(row_groups_)::keeps(rows)) return rows;
  const auto key_of = [&](const Value& row) {
    std::vector<Value> parts(fixed.size());
    std::ranges::transform(fixed, parts.begin(), [&](std::size_t at) { return row.at(at); });
    return parts.size() == 1 ? parts[0] : Value::list(std::move(parts));
  };
  const auto groups = row_groups_.get(rows, fixed, [&] {
    table_cells(items, rows, traits);  // For its checks of every row.
    DistinctValues keys;
    std::vector<std::vector<Value>> members;
    for (const Value row : rows) {
      const std::size_t group = keys.add(key_of(row));
      members.resize(keys.size());
      members[group].push_back(row);
    }
    RowGroups made{std::move(keys).list()};
    for (std::vector<Value>& group : members) made.rows.push_back(Value::list(std::move(group)));
    return made;
  });
  const Value key = key_of(Value::list({items.begin(), items.end()}));
  data_->check_among(key, groups->keys);
  const auto group = groups->keys.position_of(key);
  // With none, any one row shows whether the constants are of the right kinds.
  return group ? groups->rows[*group] : Value::list({rows.at(0)});
}

Term Algebra::in_table(const Value& tuple, const Value& rows, Traits& traits) {
  const std::vector<Value> items = items_of(tuple);
  std::vector<Term> columns;
  std::vector<Coding> codings;
  for_each_symbol(tuple, [&](const Value& item) {
    columns.push_back(item.as_symbol().term);
    codings.push_back(item.as_symbol().coding);
  });
  const auto cells = [&] { return table_cells(items, rows_that_agree(items, rows, traits), traits); };
  if (columns.size() == 1) return builder_.member(columns[0], Domain::of_values(cells()));
  const auto table = [&] { return builder_.constants(ConstantTable(cells())); };
  return builder_.table(columns,
                        columns.size() == items.size() ? *tables_.get(rows, codings, table) : table());
}

}  // namespace btlang
