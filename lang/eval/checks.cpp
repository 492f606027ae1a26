#include "lang/eval/checks.hpp"

#include <fmt/format.h>

#include "lang/error.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

constexpr const char* kNoneHint = "none stands for an empty cell or a null: test for it with `== none`";

void check_stray(const Value& value) {
  if (value.is(Kind::Symbol) && has_type(value, Coding::Type::String)) {
    for (const Value string : value.as_symbol().coding.alphabet->strings) check_stray(string);
  }
  const Place* cause = value.stray_cause();
  if (cause == nullptr) return;
  throw Error(fmt::format("this column holds text, because `{}` at {} is not a number", cause->source_line,
                          to_text(*cause)),
              "write a number in that cell, or leave it empty");
}

void check_not_map(const Value& value) {
  if (!value.is(Kind::Map)) return;
  throw Error("this is a map: say which part of it is meant", "write `keys(m)`, `values(m)` or `items(m)`");
}

}  // namespace

void throw_wrong_kind(std::string_view expected, const Value& found, std::string hint) {
  throw Error(fmt::format("expected {}, but found {}", expected, describe(found)), std::move(hint));
}

void throw_not_a_number(const Value& found) {
  check_stray(found);
  if (found.is(Kind::None)) throw_wrong_kind("a number", found, kNoneHint);
  if (found.is(Kind::String))
    throw_wrong_kind("a number", found,
                     R"(`number(text)` reads a number, and `f"x is {x}"` puts one into text)");
  throw_wrong_kind("a number", found);
}

void throw_not_a_condition(const Value& found) {
  std::string hint;
  if (has_type(found, Coding::Type::Number)) hint = "a number is not a condition: compare it, as in `x != 0`";
  if (found.is(Kind::Number) || found.is(Kind::String)) {
    hint += fmt::format("{}for one of several values, write `x in [..., {}]`", hint.empty() ? "" : "; ",
                        brief(found));
  }
  if (found.is_collection()) hint = "write `all(...)` or `any(...)` for a collection of conditions";
  throw_wrong_kind("a condition", found, hint);
}

void throw_incomparable(const Value& left, const Value& right) {
  check_stray(left);
  check_stray(right);
  std::string hint;
  if (left.is_collection() != right.is_collection())
    hint = "to compare each item, write `all(x > 0 for x in xs)`";
  if (left.is_collection() != right.is_collection() && (left.is(Kind::String) || right.is(Kind::String))) {
    hint += ", or `values(text)` for a list of letters";
  }
  if (left.is(Kind::None) || right.is(Kind::None)) hint = "none takes only `==` and `!=`";
  throw Error(fmt::format("cannot compare {} with {}", describe(left), describe(right)), hint);
}

void throw_no_letters() {
  throw Error("a string that depends on variables has no letters to index or count",
              "look the answer up in a map: `{s: len(s) for s in domain(word)}[word]`");
}

void throw_missing_key(const Value& collection, const Value& key) {
  if (collection.is(Kind::Map)) {
    if (collection.size() > 0 && collection.keys().at(0).is_numeric()) check_stray(key);
    throw Error(fmt::format("this map has no key {}", brief(key)),
                nearest_string_hint(key, collection.keys(), "its keys are"));
  }
  const std::string_view kind = collection.is(Kind::String) ? "string" : "list";
  if (!exact::is_whole(key)) {
    check_stray(key);
    const bool is_column =
        collection.size() > 0 && collection.at(0).is(Kind::Map) && collection.at(0).find(key);
    throw Error(fmt::format("the index of a {} is a whole number, but this is {}", kind, describe(key)),
                key.is_numeric() ? "`//` divides to a whole number"
                : is_column      ? fmt::format("a column of a table is `table[:, {}]`", brief(key))
                                 : "");
  }
  throw Error(
      fmt::format("index {} is out of range for a {} of length {}", brief(key), kind, collection.size()),
      !key.is_integer()      ? ""
      : key.as_integer() < 0 ? "an index does not count from the end: `last(xs)` is the last item"
      : std::cmp_equal(key.as_integer(), collection.size()) ? "indices count from 0"
                                                            : "");
}

const Value& need_constant(const Value& value, std::string_view role, std::string_view hint) {
  for_each_symbol(value, [&](const Value& symbol) {
    throw Error(fmt::format("{} must be a constant, but this {}", role,
                            symbol.as_symbol().traits.variable ? "depends on variables" : "is undefined"),
                std::string(hint));
  });
  return value;
}

const Value& need_number(const Value& value, std::string_view role) {
  if (need_constant(value, role).is_numeric()) return value;
  check_stray(value);
  throw Error(fmt::format("{} must be a number, but this is {}", role, describe(value)));
}

Int need_integer(const Value& value, std::string_view role) {
  if (value.is_integer()) return value.as_integer();
  if (exact::is_whole(need_number(value, role)))
    throw Error(fmt::format("{} must fit in 64 bits, but this is {}", role, brief(value)));
  throw Error(fmt::format("{} must be a whole number, but this is {}", role, brief(value)),
              "`//`, `floor` and `ceil` give whole numbers; a domain of decimals is a list, as `[k / 10 for "
              "k in 5..25]`");
}

Int need_end(const Value& value, std::string_view role) {
  return need_integer(
      need_constant(value, role,
                    "go over every position, and filter: `sum(xs[i] for i in keys(xs) if i < k)`"),
      role);
}

bool need_bool(const Value& value, std::string_view role) {
  if (!need_constant(value, role).is(Kind::Bool)) throw_not_a_condition(value);
  return value.as_bool();
}

std::string_view need_string(const Value& value, std::string_view role) {
  if (need_constant(value, role).is(Kind::String)) return value.as_string();
  throw Error(fmt::format("{} must be a string, but this is {}", role, describe(value)),
              value.is(Kind::None) ? kNoneHint
              : value.is_numeric() ? "`str(x)` gives a number as text, and `load(path, text = [column])` "
                                     "keeps a table's column as it is written"
                                   : "");
}

const Value& need_collection(const Value& value) {
  if (value.is_collection() || value.is(Kind::String)) return value;
  if (has_type(value, Coding::Type::String)) throw_no_letters();
  if (value.is(Kind::None)) throw_wrong_kind("a list, a map or a string", value, kNoneHint);
  throw_wrong_kind("a list, a map or a string", value,
                   value.is(Kind::Number) ? fmt::format("the numbers below it are `0..<{}`", brief(value))
                                          : "several values make a list, as in `[x, y]`");
}

const Value& need_sequence(const Value& value) {
  check_not_map(value);
  return need_collection(value);
}

const Value& need_key(const Value& value) {
  check_spelt_once(value);
  if (value.is(Kind::List)) {
    check_item_count(value.size());
    for (const Value part : value) need_key(part);
  } else if (!need_constant(value, "a key").is_numeric() && !value.is(Kind::String)) {
    throw Error(fmt::format("a key is a number, a string or a list of keys, but this is {}", describe(value)),
                value.is(Kind::Map)
                    ? "for the rows of a table, use one column, as in `[row.name for row in table]`"
                    : "");
  }
  return value;
}

const Value& need_flat(const Value& value) {
  check_item_count(need_collection(value).size());
  for (const Value item : value) {
    if (!item.is_collection()) continue;
    throw Error(fmt::format("this needs single values, but one item is {}", describe(item)),
                "write `flat(...)` to take all the values inside");
  }
  return value;
}

void need_aligned(const Value& first, const Value& second) {
  if (need_collection(first).size() != need_collection(second).size()) {
    throw Error(fmt::format("these must be equally long, but one has {} items and another {}", first.size(),
                            second.size()));
  }
  if (first.is(Kind::Map) && second.is(Kind::Map) && first.keys() != second.keys()) {
    throw Error(
        fmt::format("these maps must have the same keys in the same order, but one has {} and another {}",
                    brief(first.keys()), brief(second.keys())));
  }
}

Value make_range(Int first, Wide end, Int step) {
  const Wide size = std::max<Wide>(step == 1 ? end - first : ceil_div<Wide>(end - first, step), 0);
  return Value::range({.first = first, .step = step, .size = static_cast<std::size_t>(size)});
}

std::string nearest_string_hint(const Value& wanted, const Value& candidates, std::string_view lead) {
  if (candidates.size() == 0) return "";
  if (wanted.is(Kind::String) && !candidates.as_range()) {
    std::vector<std::string> words;
    for (const Value candidate : candidates) words.push_back(to_text(candidate));
    if (const auto near = nearest_word(wanted.as_string(), words))
      return fmt::format("did you mean \"{}\"?", *near);
  }
  return fmt::format("{} {}", lead, brief(candidates));
}

}  // namespace btlang
