#include "lang/eval/selector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/error.hpp"
#include "lang/eval/checks.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

constexpr std::size_t kAsciiCharacters = 128;

bool is_indexable(const Value& value) { return value.is_collection() || value.is(Kind::String); }

void check_indexable(const Value& value) {
  if (is_indexable(value)) return;
  if (has_type(value, Coding::Type::String)) throw_no_letters();
  throw Error(fmt::format("{} cannot be indexed", describe(value)));
}

inline std::optional<Value> find_directly(const Value& collection, const Value& key) {
  if (collection.is(Kind::Map)) return collection.find(key);
  if (!is_indexable(collection) || !key.is_integer() || key.as_integer() < 0) return std::nullopt;
  const auto position = static_cast<std::size_t>(key.as_integer());
  return position < collection.size() ? std::optional(collection.at(position)) : std::nullopt;
}

Value descend(const Value& collection, const Value& key) {
  check_indexable(collection);
  auto part = find_directly(collection, key);
  if (!part) throw_missing_key(collection, key);
  return std::move(*part);
}

// Makes the first key one of the collection's own: a[(i, j)] is a[i, j], and the other way round for a map
// keyed by tuples.
void regroup(const Value& collection, std::vector<Subscript>& keys) {
  const auto length = Selector::tuple_length(collection);
  const Value first = keys[0].value;
  if (keys[0].slice_end || (first.is_constant() && find_directly(collection, first))) return;
  if (first.is(Kind::List) && first.size() > 0 && !length &&
      !(collection.is(Kind::Map) && collection.size() == 0)) {
    if (first.as_range()) throw Error("a range is not an index", "a slice is written `xs[from:to]`");
    std::vector<Subscript> parts;
    for (Value part : items_of(first)) parts.push_back({std::move(part)});
    keys.erase(keys.begin());
    keys.insert(keys.begin(), parts.begin(), parts.end());
    regroup(collection, keys);
  } else if (length && *length > 0 && *length <= keys.size() && !(first.is(Kind::List) && keys.size() == 1)) {
    if (first.is(Kind::List) && !collection.keys().at(0).at(0).is(Kind::List)) return;
    std::vector<Value> parts;
    for (const Subscript& key : std::span(keys).first(*length)) {
      if (key.slice_end)
        throw Error("a map keyed by tuples cannot be sliced in part", "write a comprehension over its keys");
      parts.push_back(key.value);
    }
    keys.erase(keys.begin() + 1, keys.begin() + static_cast<std::ptrdiff_t>(*length));
    keys[0].value = Value::list(std::move(parts));
  }
}

[[noreturn]] void throw_ragged(const Value& first, const Value& other, const Value& key) {
  if (first.is(Kind::Map) || other.is(Kind::Map)) {
    throw Error(fmt::format(
        "rows that a variable indexes must have the same keys, but the first has {} and row {} has {}",
        brief(first.keys()), brief(key), brief(other.keys())));
  }
  const std::string line = other.is(Kind::String) && key.is_integer()
                               ? fmt::format(" (line {} of the text)", key.as_integer() + 1)
                               : "";
  throw Error(
      fmt::format("rows that a variable indexes must be equally long, but the first has length {} and row "
                  "{}{} has length {}",
                  first.size(), brief(key), line, other.size()));
}

std::size_t slice_end(const Value& end, std::size_t otherwise, const Value& collection) {
  if (end.is(Kind::None)) return otherwise;
  const Int position = need_end(end, "the end of a slice");
  if (position < 0 || std::cmp_greater(position, collection.size())) {
    throw Error(
        fmt::format("the slice's end {} is out of range for a length of {}", position, collection.size()),
        position < 0 ? "a slice does not count from the end: write `len(xs) - 1`" : "");
  }
  return static_cast<std::size_t>(position);
}

}  // namespace

std::optional<std::size_t> Selector::tuple_length(const Value& collection) {
  if (!collection.is(Kind::Map) || collection.size() == 0) return std::nullopt;
  const Value first = collection.keys().at(0);
  return first.is(Kind::List) ? std::optional(first.size()) : std::nullopt;
}

std::optional<Value> Selector::find(const Value& collection, const Value& key) {
  if (!key.is_constant()) return std::nullopt;
  if (key.is_integer_pair() && collection.is(Kind::List)) {
    const auto row = find_directly(collection, key.at(0));
    return row ? find_directly(*row, key.at(1)) : std::nullopt;
  }
  auto part = find_directly(collection, key);
  if (part || !key.is(Kind::List) || key.size() == 0 || key.as_range()) return part;
  part = find(collection, key.at(0));
  for (std::size_t level = 1; part && level < key.size(); ++level) part = find(*part, key.at(level));
  return part;
}

Value Selector::select(const Value& collection, std::vector<Subscript> keys, const Leaf& leaf) {
  Value part = collection;
  for (; !keys.empty() && !is_typeless(part); keys.erase(keys.begin())) {
    check_indexable(part);
    regroup(part, keys);
    if (keys[0].slice_end) return slice(part, keys);
    if (!keys[0].value.is_constant()) return select_by_variables(part, std::move(keys), leaf);
    part = descend(part, keys[0].value);
  }
  return leaf ? leaf(part) : part;
}

Value Selector::get(const Value& collection, const Value& key, const Value& fallback) {
  if (key.is_constant()) {
    if (!need_collection(collection).is(Kind::Map) && !exact::is_whole(key) && !key.is(Kind::List)) {
      throw_missing_key(collection, key);
    }
    if (auto found = find(collection, key)) return std::move(*found);
    algebra_->data().check_among(key, collection.keys());
    return fallback;
  }
  Traits traits;
  const std::vector keys{Subscript{algebra_->without_traits(key, traits)}};
  missing_is_fine_ = true;
  const Value found = select(collection, keys, [](const Value&) { return Value::boolean(true); });
  const Value item = select(collection, keys);
  missing_is_fine_ = false;
  return algebra_->with_traits(is_typeless(found) ? fallback : algebra_->choose(found, item, fallback),
                               traits);
}

Value Selector::slice(const Value& collection, std::span<const Subscript> keys) {
  const Value& end = keys[0].slice_end.value();
  if (collection.is(Kind::Map) && !(keys[0].value.is(Kind::None) && end.is(Kind::None))) {
    throw Error("a map takes only the whole slice, `:`", "write a comprehension over the keys that you want");
  }
  const std::size_t from = slice_end(keys[0].value, 0, collection);
  const std::size_t size = std::max(slice_end(end, collection.size(), collection), from) - from;
  if (const auto range = collection.as_range(); range && keys.size() == 1) {
    return Value::range({.first = size == 0 ? 0 : range->at(from), .step = range->step, .size = size});
  }
  if (collection.is(Kind::String) && keys.size() == 1) {
    std::string text;
    for (std::size_t at = 0; at < size; ++at) {
      poll_stop_at(at);
      text += collection.at(from + at).as_string();
    }
    return Value::string(text);
  }
  check_item_count(size);
  std::vector<Value> parts;
  parts.reserve(size);
  for (std::size_t at = 0; at < size; ++at) {
    poll_stop_at(at);
    parts.push_back(collection.at(from + at));
    if (keys.size() > 1) parts[at] = select(parts[at], {keys.begin() + 1, keys.end()});
  }
  return shaped_like(collection, std::move(parts));
}

// All the keys up to the first slice make one position, among the parts that they could reach.
Value Selector::select_by_variables(const Value& collection, std::vector<Subscript> keys, const Leaf& leaf) {
  TermBuilder& builder = algebra_->builder();
  std::vector<Step> steps;
  Traits traits;
  Term position = builder.constant(0);
  for (Value part = collection; !keys.empty(); keys.erase(keys.begin())) {
    check_indexable(part);
    regroup(part, keys);
    if (keys[0].slice_end) break;
    const Step& step = steps.emplace_back(Step{keys[0].value, part});
    if (step.key.is_constant()) {
      part = descend(part, step.key);
      continue;
    }
    const Term here = position_of(step, traits);
    if (part.size() == 0) {
      for (const Subscript& key : keys) algebra_->absorb(key.value, traits);
      std::vector<Value> none;
      gather(collection, {}, steps, none);  // For its check that the other parts are empty too.
      return algebra_->pick(position, none, traits);
    }
    position = builder.plus(builder.affine(checked(part.size()), position), here);
    part = part.at(0);
  }
  if (const auto table = keys.empty() && !leaf ? table_of(collection, steps) : std::nullopt) {
    return algebra_->make(builder.lookup(position, table->table), table->coding, traits);
  }
  std::vector<Value> candidates;
  gather(collection, {}, steps, candidates);
  if (leaf || !keys.empty()) {
    for (Value& candidate : candidates) {
      poll_stop();
      candidate = select(candidate, keys, leaf);
    }
  }
  return algebra_->pick(position, candidates, traits);
}

Term Selector::position_of(const Step& step, Traits& traits) {
  Traits own;
  const Value keys = step.first_part.keys();
  const Term position = key_finder_.position(keys, step.key, own);
  if (own.defined != Terms::kTrue && step.key.is(Kind::Symbol) && !missing_is_fine_) {
    on_partial_key_(step.key.as_symbol(), keys);
  }
  algebra_->merge(own, traits);
  return position;
}

void Selector::gather(const Value& part, const Value& part_key, std::span<const Step> steps,
                      std::vector<Value>& candidates) {
  if (steps.empty()) return candidates.push_back(part);
  const auto& [key, first] = steps[0];
  if (key.is_constant()) return gather(descend(part, key), part_key, steps.subspan(1), candidates);
  check_indexable(part);
  if (part.size() != first.size()) throw_ragged(first, part, part_key);
  check_item_count(Wide{candidates.size()} + part.size());
  const bool same_keys = part.keys() == first.keys();
  for (std::size_t at = 0; at < part.size(); ++at) {
    poll_stop_at(at);
    const auto item = same_keys ? part.at(at) : find_directly(part, first.keys().at(at));
    if (!item) throw_ragged(first, part, part_key);
    gather(*item, steps.size() > 1 ? first.keys().at(at) : Value(), steps.subspan(1), candidates);
  }
}

// The table of a whole collection of constants, made once however often it is indexed.
std::optional<ConstantColumn> Selector::table_of(const Value& collection, std::span<const Step> steps) {
  if (!collection.is_constant() || collection.identity() == nullptr ||
      std::ranges::any_of(steps, [](const Step& step) { return step.key.is_constant(); })) {
    return std::nullopt;
  }
  if (const Value sample = steps.back().first_part.at(0); sample.is_collection() || sample.is(Kind::None)) {
    return std::nullopt;
  }
  return *tables_.get(collection, steps.size(), [&] {
    if (const auto text = steps.size() == 2 ? text_table(collection, steps[1]) : std::nullopt) return *text;
    std::vector<Value> constants;
    gather(collection, {}, steps, constants);
    return algebra_->constant_column(constants);
  });
}

// Equally long rows of ASCII text become a table as they are, a byte for each cell.
std::optional<ConstantColumn> Selector::text_table(const Value& rows, const Step& columns) {
  for (const Value row : rows) {
    const std::size_t width = columns.first_part.size();
    if (!row.is(Kind::String) || row.size() != width || row.as_string().size() != width) return std::nullopt;
  }
  check_text_size(Wide{rows.size()} * columns.first_part.size());
  std::vector<std::uint8_t> bytes;
  bytes.reserve(rows.size() * columns.first_part.size());
  for (const Value row : rows) bytes.insert(bytes.end(), row.as_string().begin(), row.as_string().end());
  std::vector<Value> ascii;
  for (std::size_t code = 0; code < kAsciiCharacters; ++code) {
    ascii.push_back(Value::string(std::string(1, static_cast<char>(code))));
  }
  return ConstantColumn{algebra_->builder().constants(ConstantTable(std::move(bytes))),
                        algebra_->alphabets().coding(Value::list(std::move(ascii)), false)};
}

}  // namespace btlang
