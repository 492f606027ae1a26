#include "lang/var_array.hpp"

#include <fmt/format.h>

#include "lang/error.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

Value nest_from(std::span<const Axis> axes, std::size_t& cell,
                const std::function<Value(std::size_t)>& value_of) {
  poll_stop_at(cell);
  if (axes.empty()) return value_of(cell++);
  const std::size_t length = axes[0].keys.size();
  std::vector<Value> parts;
  parts.reserve(length);
  while (parts.size() < length) parts.push_back(nest_from(axes.subspan(1), cell, value_of));
  Value list = Value::list(std::move(parts));
  return axes[0].is_map ? Value::map(axes[0].keys, std::move(list)) : list;
}

}  // namespace

std::vector<std::size_t> VarArray::shape() const {
  std::vector<std::size_t> sizes;
  sizes.reserve(axes.size());
  for (const Axis& axis : axes) sizes.push_back(axis.keys.size());
  return sizes;
}

Value VarArray::json_keys(std::size_t axis) const {
  const Value& keys = axes[axis].keys;
  DistinctValues texts;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const Value text = Value::string(key_text(keys.at(at)));
    if (const std::size_t earlier = texts.add(text); earlier != at) {
      throw Error(fmt::format("`{}` has the keys {} and {}, which in JSON are both {}", name,
                              brief(keys.at(earlier)), brief(keys.at(at)), brief(text)),
                  "rename one of them");
    }
  }
  return std::move(texts).list();
}

std::vector<Value> VarArray::keys_of(std::size_t cell) const {
  std::vector<Value> keys(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; cell /= axes[axis].keys.size()) {
    keys[axis] = axes[axis].keys.at(cell % axes[axis].keys.size());
  }
  return keys;
}

std::string VarArray::cell_name(std::size_t cell) const {
  std::string text;
  append_cell_name(text, cell);
  return text;
}

void VarArray::append_cell_name(std::string& text, std::size_t cell) const {
  text += name;
  std::string_view separator = "[";
  const auto append = [&](const Value& key) {
    text += std::exchange(separator, ", ");
    append_brief(text, key);
  };
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    std::size_t stride = 1;
    for (const Axis& inner : std::span(axes).subspan(axis + 1)) stride *= inner.keys.size();
    const Value key = axes[axis].keys.at(cell / stride % axes[axis].keys.size());
    if (axes.size() == 1 && key.is(Kind::List) && key.size() > 1) {
      for (const Value part : key) append(part);
    } else {
      append(key);
    }
  }
  if (!axes.empty()) text += ']';
}

Value VarArray::nest(const std::function<Value(std::size_t)>& value_of) const {
  std::size_t cell = 0;
  return nest_from(axes, cell, value_of);
}

Value VarArray::decode(std::span<const Int> solution) const {
  return nest([&](std::size_t cell) { return coding.decode(solution[first + cell]); });
}

}  // namespace btlang
