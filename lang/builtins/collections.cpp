// Built-ins on lists and maps.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "lang/builtins/builtins.hpp"
#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/limits.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/long_text.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

// A function's result. The items are asked for in order, perhaps once the arguments are gone.
template <class Item>
Value tabulate(const Arguments& arguments, Wide size, Item item) {
  check_item_count(size);
  if (arguments.for_loop) return Value::generated(static_cast<std::size_t>(size), std::move(item));
  std::vector<Value> items;
  items.reserve(static_cast<std::size_t>(size));
  for (std::size_t at = 0; at < size; ++at) {
    arguments.interpreter.poll();
    items.push_back(item(at));
  }
  return Value::list(std::move(items));
}

template <class Item>
Value tuple_of(std::size_t size, const Item& item) {
  if (size == 2) return Value::pair(item(0), item(1));
  std::vector<Value> items;
  items.reserve(size);
  for (std::size_t at = 0; at < size; ++at) items.push_back(item(at));
  return Value::list(std::move(items));
}

// Throws before any memory is spent on too many.
void count_leaves(const Value& value, std::size_t& count) {
  check_item_count(Wide{count} + value.size());
  if (value.as_range()) {
    count += value.size();
    return;
  }
  for (const Value item : value) {
    if (item.is_collection()) {
      count_leaves(item, count);
    } else {
      ++count;
    }
  }
}

std::size_t need_count(const Value& value, std::string_view role) {
  const Int count = need_integer(value, role);
  if (count < 0) throw Error(fmt::format("{} must be 0 or more, but this is {}", role, count));
  return static_cast<std::size_t>(count);
}

Value length(const Arguments& arguments) {
  return Value::number(Number::fraction(need_collection(arguments[0]).size(), 1));
}

Value items(const Arguments& arguments) {
  const Value& collection = need_collection(arguments[0]);
  const Value keys = collection.keys();
  return tabulate(arguments, keys.size(),
                  [=](std::size_t at) { return Value::pair(keys.at(at), collection.at(at)); });
}

Value enumerate(const Arguments& arguments) {
  need_sequence(arguments[0]);
  return items(arguments);
}

Value flat(const Arguments& arguments) {
  const Value nested = need_collection(arguments[0]).values();
  std::size_t count = 0;
  count_leaves(nested, count);
  std::vector<Value> leaves;
  leaves.reserve(count);
  append_leaves(nested, leaves);
  return Value::list(std::move(leaves));
}

Value last(const Arguments& arguments) {
  const std::size_t size = need_collection(arguments[0]).size();
  if (size == 0) throw Error("an empty collection has no last item");
  return arguments[0].at(size - 1);
}

Value zip(const Arguments& arguments) {
  const std::vector<Value> sides = items_of(need_collection(arguments[0]));
  if (sides.empty()) return Value::list({});
  const auto keyed = std::ranges::find(sides, Kind::Map, &Value::kind);
  for (const Value& side : sides) need_aligned(keyed == sides.end() ? sides[0] : *keyed, side);
  return tabulate(arguments, sides[0].size(), [sides](std::size_t at) {
    return tuple_of(sides.size(), [&](std::size_t side) { return sides[side].at(at); });
  });
}

Value range(const Arguments& arguments) {
  const auto end = [&](std::size_t at) { return need_end(arguments[at], "the end of a range"); };
  if (arguments.size() == 1) return make_range(0, end(0));
  const Int step = arguments.size() == 3 ? need_integer(arguments[2], "the step of a range") : 1;
  if (step == 0) throw Error("the step of a range cannot be 0");
  return make_range(end(0), end(1), step);
}

Value reversed(const Arguments& arguments) {
  const std::size_t size = need_collection(arguments[0]).size();
  return tabulate(arguments, size,
                  [size, all = arguments[0]](std::size_t at) { return all.at(size - 1 - at); });
}

Value windows(const Arguments& arguments) {
  const std::size_t size = need_collection(arguments[0]).size();
  const std::size_t width = need_count(arguments[1], "the size of a window");
  if (width == 0) throw Error("the size of a window must be 1 or more");
  const bool cyclic = arguments.size() == 3 && need_bool(arguments[2], "`cyclic`");
  const std::size_t count = cyclic ? size : size + 1 - std::min(width, size + 1);
  check_item_count(Wide{count} * width);
  return tabulate(arguments, count, [width, size, all = arguments[0]](std::size_t start) {
    return tuple_of(
        width, [&](std::size_t at) { return all.at(start + at < size ? start + at : (start + at) % size); });
  });
}

Value combinations_of(const Arguments& arguments, std::size_t chosen) {
  const std::size_t size = need_collection(arguments[0]).size();
  if (chosen > size) return Value::list({});
  check_item_count(chosen);
  Wide count = 1;
  for (std::size_t done = 0; done < std::min(chosen, size - chosen); ++done) {
    count = count * (size - done) / (done + 1);
    check_item_count(count * chosen);
  }
  std::vector<std::size_t> positions(chosen);
  std::iota(positions.begin(), positions.end(), 0);
  return tabulate(arguments, count, [=, all = arguments[0]](std::size_t made) mutable {
    if (made > 0) {
      std::size_t moved = chosen - 1;
      while (positions[moved] == size - chosen + moved) --moved;
      std::iota(positions.begin() + static_cast<std::ptrdiff_t>(moved), positions.end(),
                positions[moved] + 1);
    }
    return tuple_of(chosen, [&](std::size_t at) { return all.at(positions[at]); });
  });
}

Value sorted(const Arguments& arguments) {
  const std::string_view hint =
      arguments.interpreter.model().state_space
          ? "`min` and `max` take the state: two values in order are `[min(a, b), max(a, b)]`"
          : "declare a second array, and require `increasing` of it and the same `count` of each value";
  std::vector<Value> all = items_of(need_collection(need_constant(arguments[0], "what is sorted", hint)));
  std::ranges::stable_sort(all, [&](const Value& left, const Value& right) {
    arguments.interpreter.poll();
    return arguments.algebra.precedes(left, right);
  });
  return Value::list(std::move(all));
}

Value distinct(const Arguments& arguments) {
  DistinctValues seen;
  for (const Value& item :
       items_of(need_collection(need_constant(arguments[0], "the argument of `distinct`")))) {
    arguments.interpreter.poll();
    if (!item.as_range()) for_each_leaf(item, check_spelt_once);
    seen.add(item);
  }
  return std::move(seen).list();
}

// For a map, the key.
Value index(const Arguments& arguments) {
  const Value& collection = need_collection(arguments[0]);
  const Value& wanted = arguments[1];
  if (collection.size() > 0 && !(collection.is_constant() && wanted.is_constant())) {
    Traits traits;
    const std::array plain{arguments.algebra.without_traits(collection, traits),
                           arguments.algebra.without_traits(wanted, traits)};
    return arguments.algebra.with_traits(arguments.interpreter.call_library("_first_key", plain), traits);
  }
  std::optional<std::size_t> position;
  if (!collection.is(Kind::String)) {
    position = collection.values().position_of(wanted);
    arguments.algebra.data().check_among(wanted, collection.values());
    if (position) check_match_is_meant(collection.at(*position));
  } else if (const std::size_t byte =
                 find_in_long(collection.as_string(), need_string(wanted, "what is looked for in a string"));
             byte != std::string_view::npos) {
    position = character_count(collection.as_string().substr(0, byte));
  }
  if (!position) throw Error(fmt::format("{} is not in {}", brief(wanted), brief(collection)));
  return collection.keys().at(*position);
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"len", {"xs"}, length},
    {"keys", {"xs"}, [](const Arguments& in) { return need_collection(in[0]).keys(); }},
    {"values", {"xs"}, [](const Arguments& in) { return need_collection(in[0]).values(); }},
    {"items", {"xs"}, items},
    {"get",
     {"xs", "key", "default"},
     [](const Arguments& in) { return in.interpreter.selector().get(in[0], in[1], in[2]); }},
    {"flat", {"xs"}, flat},
    {"last", {"xs"}, last},
    {"enumerate", {"xs"}, enumerate},
    {"zip", {"lists"}, zip, Builtin::Style::AlwaysPacked},
    {"range", {"start", "end?", "step?"}, range},
    {"reversed", {"xs"}, reversed},
    {"pairs", {"xs"}, [](const Arguments& in) { return combinations_of(in, 2); }},
    {"windows", {"xs", "k", "cyclic?"}, windows},
    {"combinations",
     {"xs", "k"},
     [](const Arguments& in) { return combinations_of(in, need_count(in[1], "the size of a combination")); }},
    {"sorted", {"xs"}, sorted},
    {"distinct", {"xs"}, distinct},
    {"index", {"xs", "value"}, index},
    // Checks for the defs of the library.
    {"_singles", {"xs"}, [](const Arguments& in) { return need_flat(in[0]).values(); }},
    {"_constant", {"x", "role"}, [](const Arguments& in) { return need_constant(in[0], in[1].as_string()); }},
    {"_is_constant", {"x"}, [](const Arguments& in) { return Value::boolean(in[0].is_constant()); }},
    {"_is_collection", {"x"}, [](const Arguments& in) { return Value::boolean(in[0].is_collection()); }},
    {"_is_list", {"x"}, [](const Arguments& in) { return Value::boolean(in[0].is(Kind::List)); }},
    {"_is_text", {"x"}, [](const Arguments& in) { return Value::boolean(in[0].is(Kind::String)); }},
});

}  // namespace

std::span<const Builtin> collection_builtins() { return kBuiltins; }

}  // namespace btlang
