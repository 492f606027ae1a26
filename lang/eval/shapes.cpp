#include "lang/eval/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/error.hpp"
#include "lang/eval/checks.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

// Lays nested lists and maps out as an array's cells.
class CellReader {
 public:
  CellReader(const VarArray& array, bool partial) : array_(&array), partial_(partial), cells_(array.size) {}

  std::vector<Value> read(const Value& nested) && {
    read_part(nested, 0, 0);
    return std::move(cells_);
  }

 private:
  // A map can name a cell in more than one way.
  void fill(std::size_t cell, const Value& value) {
    poll_stop_at(cell);
    if (cells_[cell].is(Kind::None)) {
      cells_[cell] = value;
    } else if (!partial_ || (!value.is(Kind::None) && value != cells_[cell])) {
      throw Error(fmt::format("`{}` has two values, {} and {}", array_->cell_name(cell), brief(cells_[cell]),
                              brief(value)));
    }
  }

  // `part` is the one at this position among all parts of its level.
  void read_part(const Value& value, std::size_t level, std::size_t part) {
    if (level == array_->axes.size()) return fill(part, value);
    const std::size_t length = array_->axes[level].keys.size();
    const bool is_row_of_text = value.is(Kind::String) && level + 1 == array_->axes.size();
    if (!value.is_collection() && !is_row_of_text)
      refuse(level, part, fmt::format("it is {}", describe(value)));
    if (value.is(Kind::Map) && partial_) return read_map(value, level, part);
    if (value.size() != length) refuse(level, part, fmt::format("it has {}", value.size()));
    if (value.is(Kind::Map)) return read_map(value, level, part);
    for (std::size_t at = 0; at < length; ++at) read_part(value.at(at), level + 1, (part * length) + at);
  }

  void read_map(const Value& map, std::size_t level, std::size_t part) {
    const std::size_t length = array_->axes[level].keys.size();
    for (std::size_t at = 0; at < map.size(); ++at) {
      const Value key = map.keys().at(at);
      if (const auto position = find(level, key)) {
        read_part(map.at(at), level + 1, (part * length) + *position);
      } else if (const auto cell = partial_ && level == 0 ? find_cell(key) : std::nullopt) {
        fill(*cell, map.at(at));
      } else {
        throw Error(fmt::format("`{}` has no key {}", name_of(level, part), brief(key)),
                    nearest_string_hint(key, array_->axes[level].keys, "its keys are"));
      }
    }
  }

  std::optional<std::size_t> find(std::size_t level, const Value& key) {
    const Value& keys = array_->axes[level].keys;
    if (const auto position = keys.position_of(key); position || !key.is(Kind::String)) return position;
    json_keys_.resize(array_->axes.size());
    if (json_keys_[level].is(Kind::None)) json_keys_[level] = array_->json_keys(level);
    return json_keys_[level].position_of(key);
  }

  std::optional<std::size_t> find_cell(const Value& key) {
    const std::string text = key_text(key);
    std::size_t cell = 0;
    std::size_t start = 0;
    for (std::size_t level = 0; level < array_->axes.size(); ++level) {
      const std::size_t end = level + 1 < array_->axes.size() ? text.find(',', start) : text.size();
      const bool is_tuple = key.is(Kind::List) && key.size() == array_->axes.size();
      if (!is_tuple && (end == std::string::npos || !key.is(Kind::String))) return std::nullopt;
      const auto position =
          find(level, is_tuple ? key.at(level) : Value::string(text.substr(start, end - start)));
      if (!position) return std::nullopt;
      cell = (cell * array_->axes[level].keys.size()) + *position;
      start = end + 1;
    }
    return cell;
  }

  [[nodiscard]] std::string name_of(std::size_t level, std::size_t part) const {
    const auto outer = std::span(array_->axes).first(level);
    return VarArray{.name = array_->name, .axes = {outer.begin(), outer.end()}}.cell_name(part);
  }

  [[noreturn]] void refuse(std::size_t level, std::size_t part, std::string_view found) const {
    throw Error(fmt::format("`{}` must have {} items, but {}", name_of(level, part),
                            array_->axes[level].keys.size(), found));
  }

  const VarArray* array_;
  bool partial_;
  std::vector<Value> cells_;
  std::vector<Value> json_keys_;  // For each level, once they are needed.
};

Value domain_values(const Value& domain) {
  if (need_constant(domain, "a domain").is(Kind::String) || domain.is(Kind::Map))
    return need_sequence(domain).values();
  if (domain.is(Kind::List)) return domain;
  throw_wrong_kind("a domain", domain, "a domain is a range such as `1..9`, `bool`, a list, or a string");
}

}  // namespace

Axis axis_of(const Value& value) {
  if (need_constant(value, "an axis").is(Kind::Map)) return {value.keys(), true};
  if (value.is_numeric()) {
    const Int length = need_integer(value, "the length of an axis");
    if (length < 0) throw Error(fmt::format("an axis cannot have the length {}", length));
    return {Value::positions(static_cast<std::size_t>(length)), false};
  }
  if (const auto range = value.as_range()) return {value, range->first != 0 || range->step != 1};
  const Value keys = need_collection(value).values();
  check_item_count(keys.size());
  for (std::size_t position = 0; position < keys.size(); ++position) {
    poll_stop_at(position);
    if (keys.position_of(need_key(keys.at(position))) != position) {
      throw Error(fmt::format("this axis has the key {} twice", brief(keys.at(position))),
                  "`distinct(...)` drops repeats");
    }
  }
  return {keys, true};
}

std::vector<Value> cells_of(const VarArray& array, const Value& nested) {
  return CellReader(array, false).read(nested);
}

std::vector<Value> some_cells_of(const VarArray& array, const Value& nested) {
  return CellReader(array, true).read(nested);
}

Coding coding_of_domains(std::span<const Value> domains, Alphabets& alphabets) {
  DistinctValues strings;
  Coding coding;
  bool has_numbers = false;
  bool has_bools = false;
  for (const Value& domain : domains) {
    if (domain.as_range()) {
      has_numbers = has_numbers || domain.size() > 0;
      continue;
    }
    const Value values = domain_values(domain);
    check_item_count(values.size());
    for (const Value value : values) {
      if (value.is(Kind::String)) {
        strings.add(value);
      } else if (value.is_numeric()) {
        check_match_is_meant(value);
        (value.is(Kind::Bool) ? has_bools : has_numbers) = true;
        coding.denominator = common_denominator(coding.denominator, value.as_number().denominator());
      } else {
        throw Error(fmt::format("a domain holds numbers or strings, but this one holds {}", describe(value)),
                    value.as_range() ? "a range needs no brackets, and `+` joins two: `(1..3) + (7..9)`"
                    : value.is_collection()
                        ? "let the variable be a position, `in keys(xs)`, and write `xs[x]`"
                        : "");
      }
    }
  }
  if (strings.size() == 0) return has_bools && !has_numbers ? Coding{.type = Coding::Type::Bool} : coding;
  if (has_numbers || has_bools) throw Error("a domain holds numbers or strings, but not both");
  return alphabets.coding(std::move(strings).list(), true);
}

Domain codes_of_domain(const Value& domain, const Coding& coding) {
  if (domain.size() == 0) return {};
  if (const auto range = domain.as_range(); range && magnitude(range->step) == 1 && coding.denominator == 1) {
    const Int last = range->at(range->size - 1);
    return {checked(std::min(range->first, last)), checked(std::max(range->first, last))};
  }
  std::vector<Int> codes;
  check_item_count(domain.size());
  for (const Value value : domain) {
    const auto code = coding.encode(value);
    if (!code) throw Overflow();
    codes.push_back(*code);
  }
  return Domain::of_values(codes);
}

}  // namespace btlang
