#include "lang/value/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "lang/error.hpp"
#include "lang/limits.hpp"
#include "lang/value/contents.hpp"
#include "lang/value/long_text.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char byte : text) seen |= static_cast<unsigned char>(byte);
  return (seen & 0x8080808080808080ULL) == 0;
}

}  // namespace

void throw_too_many_items() { throw Error(fmt::format("too many items: the limit is {}", kMaxItems)); }

void check_nested_item_count(Wide count) {
  if (count <= kMaxNestedItems) return;
  throw Error(fmt::format("too many items in the lists inside this one: the limit is {}", kMaxNestedItems));
}

void check_text_size(Wide bytes) {
  if (bytes > kMaxTextBytes)
    throw Error(fmt::format("too long a text: the limit is {} bytes", kMaxTextBytes));
}

Value::Value(Form form, Object* object) {
  data_.form = form;
  data_.object = object;
}

void Value::destroy() noexcept {
  switch (data_.form) {
    case Form::Big: delete &contents<Big>(); break;
    case Form::Text: delete &contents<Text>(); break;
    case Form::Array: delete &contents<Array>(); break;
    case Form::Generated: delete &contents<Generated>(); break;
    default: delete &contents<Map>();
  }
}

Value Value::big_number(BigNumber number) { return {Form::Big, new Big{{}, std::move(number)}}; }

const BigNumber* Value::as_big() const { return data_.form == Form::Big ? &contents<Big>().number : nullptr; }

void Value::refuse_big() const { throw_too_wide(brief(*this)); }

Value Value::string(std::string_view text) {
  Value value;
  if (text.size() > sizeof value.data_.characters) {
    std::string copy;
    copy.reserve(text.size());
    append_long(copy, text);
    return owning_string(std::move(copy));
  }
  value.data_.form = Form::ShortString;
  value.data_.length = static_cast<std::uint8_t>(text.size());
  value.data_.characters = {};
  std::ranges::copy(text, value.data_.characters.begin());
  return value;
}

Value Value::owning_string(std::string text) {
  poll_stop();
  check_text_size(text.size());
  Value value(Form::Text, new Text);
  auto& stored = value.contents<Text>();
  if (!is_ascii(text)) {
    for (std::uint32_t at = 0; at <= text.size(); ++at) {
      poll_stop_at(at);
      if (starts_character(text[at])) stored.starts.push_back(at);
    }
  }
  stored.bytes = std::move(text);
  return value;
}

Value Value::stray_string(std::string text, Place cause) {
  Value value = owning_string(std::move(text));
  value.contents<Text>().stray_cause = std::make_unique<Place>(std::move(cause));
  return value;
}

Value Value::list(std::vector<Value> items) {
  check_item_count(items.size());
  Value value(Form::Array, new Array);
  auto& array = value.contents<Array>();
  std::size_t nested = items.size();
  for (std::size_t step = 0; const Value& item : items) {
    poll_stop_at(step++);
    nested += item.nested_items();
    array.constant = array.constant && item.is_constant();
    if (item.on_heap()) array.depth = std::max(array.depth, item.data_.object->depth);
  }
  if (++array.depth > kMaxNesting) {
    throw Error(fmt::format("lists and maps are nested too deeply: the limit is {}", kMaxNesting));
  }
  check_nested_item_count(nested);
  array.nested_items = static_cast<std::uint32_t>(nested);
  array.items = std::move(items);
  return value;
}

Value Value::indexed_list(std::vector<Value> items, ItemIndex index) {
  Value value = list(std::move(items));
  if (!index.empty()) value.contents<Array>().index = std::make_unique<ItemIndex>(std::move(index));
  return value;
}

Value Value::text_grid(std::vector<Value> rows) {
  Value value = list(std::move(rows));
  value.data_.flags = 1;
  return value;
}

Value Value::pair(Value first, Value second) {
  const auto is_plain = [](const Data& data) {
    return data.form == Form::Number && data.words[1] == 1 && data.small == 0;
  };
  if (is_plain(first.data_) && is_plain(second.data_)) {
    return {Form::Pair, first.as_integer(), second.as_integer()};
  }
  std::vector<Value> items;
  items.reserve(2);
  items.push_back(std::move(first));
  items.push_back(std::move(second));
  return list(std::move(items));
}

Value Value::range(IntRange range) {
  if (magnitude(range.step) > std::numeric_limits<std::int32_t>::max()) {
    return generated(range.size, [range](std::size_t position) { return integer(range.at(position)); });
  }
  Value value(Form::Range, range.first, static_cast<Int>(range.size));
  value.data_.small = static_cast<std::uint32_t>(range.step);
  return value;
}

Value Value::generated(std::size_t size, std::function<Value(std::size_t)> item) {
  Value value(Form::Generated, new Generated);
  value.contents<Generated>().size = size;
  value.contents<Generated>().item = std::move(item);
  return value;
}

Value Value::map(Value keys, Value values, bool loose) {
  Value value(Form::Map, new Map);
  auto& map = value.contents<Map>();
  map.constant = values.is_constant();
  for (const Value* part : {&keys, &values}) {
    if (part->on_heap()) map.depth = std::max(map.depth, part->data_.object->depth);
  }
  map.nested_items = static_cast<std::uint32_t>(values.nested_items());
  map.keys = std::move(keys);
  map.values = std::move(values);
  map.loose = loose;
  return value;
}

std::string_view Value::as_string() const {
  if (data_.form == Form::Text) return contents<Text>().bytes;
  return {data_.characters.data(), data_.length};
}

const Place* Value::stray_cause() const {
  return data_.form == Form::Text ? contents<Text>().stray_cause.get() : nullptr;
}

std::size_t Value::size_of_other_form() const {
  switch (data_.form) {
    case Form::Range: return static_cast<std::size_t>(data_.words[1]);
    case Form::Generated: return contents<Generated>().size;
    case Form::Map: return contents<Map>().keys.size();
    case Form::ShortString: return character_count(as_string());
    case Form::Text: {
      const Text& text = contents<Text>();
      return text.starts.empty() ? text.bytes.size() : text.starts.size() - 1;
    }
    default: return 0;
  }
}

Value Value::item_of_other_form(std::size_t position) const {
  switch (data_.form) {
    case Form::Generated: return contents<Generated>().item(position);
    case Form::Map: return contents<Map>().values.at(position);
    default: return character(position);
  }
}

Value Value::character(std::size_t position) const {
  const std::string_view bytes = as_string();
  if (data_.form == Form::Text) {
    const auto& starts = contents<Text>().starts;
    if (starts.empty()) return string(bytes.substr(position, 1));
    return string(bytes.substr(starts[position], starts[position + 1] - starts[position]));
  }
  const auto after = [&](std::size_t start) {
    for (++start; start < bytes.size() && !starts_character(bytes[start]);) ++start;
    return start;
  };
  std::size_t start = 0;
  for (; position > 0; --position) start = after(start);
  return string(bytes.substr(start, after(start) - start));
}

Value Value::keys() const { return is(Kind::Map) ? contents<Map>().keys : positions(size()); }

Value Value::values() const {
  if (is(Kind::Map)) return contents<Map>().values;
  if (is(Kind::List)) return *this;
  return generated(size(), [text = *this](std::size_t position) { return text.at(position); });
}

Value Coding::decode(Int code) const {
  if (type == Type::Bool) return Value::boolean(code != 0);
  if (type == Type::String) return alphabet->strings.at(static_cast<std::size_t>(code));
  return denominator == 1 ? Value::integer(code) : Value::number(Number::fraction(code, denominator));
}

std::optional<Int> Coding::encode(const Value& constant) const {
  if (type == Type::String) return alphabet->strings.position_of(constant);
  if (!constant.is_small_number() || denominator % constant.as_number().denominator() != 0)
    return std::nullopt;
  const Wide code =
      Wide{constant.as_number().numerator()} * (denominator / constant.as_number().denominator());
  return magnitude(code) <= kMaxMagnitude ? std::optional<Int>(code) : std::nullopt;
}

}  // namespace btlang
