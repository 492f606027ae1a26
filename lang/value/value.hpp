#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/limits.hpp"
#include "lang/source.hpp"
#include "lang/stopping.hpp"
#include "lang/value/number.hpp"
#include "lang/value/symbol.hpp"

namespace btlang {

class ItemIndex;
struct BigNumber;

enum class Kind : std::uint8_t { None, Bool, Number, String, List, Map, Symbol };

// The integers first, first + step, and so on.
struct IntRange {
  Int first = 0;
  Int step = 1;
  std::size_t size = 0;

  [[nodiscard]] Int at(std::size_t position) const {
    return static_cast<Int>(first + (Wide{step} * position));
  }
};

// A value of the language. It never changes, and a copy shares its contents.
// Copies of one list, map or long string must not be used by two threads at once.
// Making one past a limit of lang/limits.hpp throws Error.
class Value {
 public:
  class Iterator;

  Value() = default;  // none
  Value(const Value& other) noexcept : data_(other.data_) {
    if (on_heap()) ++data_.object->owners;
  }
  Value(Value&& other) noexcept : data_(other.data_) { other.data_.form = Form::None; }
  Value& operator=(const Value& other) noexcept { return *this = Value(other); }
  Value& operator=(Value&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  ~Value() {
    if (on_heap() && --data_.object->owners == 0) destroy();
  }

  static Value boolean(bool truth) { return {Form::Bool, truth ? 1 : 0, 1}; }
  static Value integer(Int integer) { return {Form::Number, integer, 1}; }
  static Value number(Number number) { return {Form::Number, number.numerator(), number.denominator()}; }
  static Value big_number(BigNumber number);  // It must not fit a Number.
  // A number that its column of a table also holds as other text, such as 1.1 beside 1.10, on that line.
  static Value spelt_twice(Value number, std::uint32_t other_line) {
    number.data_.small = other_line;
    return number;
  }
  static Value string(std::string_view text);
  static Value owning_string(std::string text);  // Spares the copy of a long text.
  // A string in a column of a table that should hold numbers. Using it as a number is traced to `cause`:
  // the place of the cell that is no number, whose source_line is that cell's text.
  static Value stray_string(std::string text, Place cause);
  static Value list(std::vector<Value> items);
  // With the index of its constants, unless that is empty.
  static Value indexed_list(std::vector<Value> items, ItemIndex index);
  // A list of strings that `show` prints a row to a line.
  static Value text_grid(std::vector<Value> rows);
  static Value pair(Value first, Value second);
  static Value range(IntRange range);
  static Value positions(std::size_t size) { return range({.size = size}); }
  // A list whose items are made when they are asked for. It counts as constant, whatever they are.
  static Value generated(std::size_t size, std::function<Value(std::size_t)> item);
  // Two equally long lists; the keys must be distinct constants. Many maps may share one list of keys.
  // With `loose`, a string that is no key finds the key that differs only in letter case, or in ' ' for '_'.
  static Value map(Value keys, Value values, bool loose = false);
  static Value symbol(const Symbol& symbol);

  [[nodiscard]] Kind kind() const { return kKinds[static_cast<std::size_t>(data_.form)]; }
  [[nodiscard]] bool is(Kind wanted) const { return kind() == wanted; }
  [[nodiscard]] bool is_numeric() const { return data_.form >= Form::Bool && data_.form <= Form::Big; }
  // These two hold only for what fits 64 bits.
  [[nodiscard]] bool is_small_number() const {
    return data_.form == Form::Number || data_.form == Form::Bool;
  }
  [[nodiscard]] bool is_integer() const { return is_small_number() && data_.words[1] == 1; }
  [[nodiscard]] bool is_integer_pair() const { return data_.form == Form::Pair; }  // As `pair` makes one.
  [[nodiscard]] bool is_collection() const { return is(Kind::List) || is(Kind::Map); }
  // Whether no Symbol stands anywhere inside.
  [[nodiscard]] bool is_constant() const {
    return on_heap() ? data_.object->constant : data_.form != Form::Symbol;
  }

  // Each of these needs a value of its kind. A bool is also a number.
  [[nodiscard]] bool as_bool() const { return data_.words[0] != 0; }
  [[nodiscard]] Int as_integer() const { return data_.words[0]; }
  // Throws Error if it does not fit.
  [[nodiscard]] Number as_number() const {
    if (data_.form == Form::Big) refuse_big();
    return {data_.words[0], data_.words[1]};
  }
  [[nodiscard]] std::string_view as_string() const;  // Lasts as long as this very object.
  [[nodiscard]] Symbol as_symbol() const;

  [[nodiscard]] std::optional<IntRange> as_range() const;
  [[nodiscard]] bool is_text_grid() const { return data_.form == Form::Array && data_.flags != 0; }
  [[nodiscard]] const Place* stray_cause() const;
  [[nodiscard]] const BigNumber* as_big() const;
  [[nodiscard]] bool is_spelt_twice() const { return is_numeric() && data_.small != 0; }
  [[nodiscard]] std::uint32_t line_of_other_spelling() const { return data_.small; }

  // These take a string (its characters), a list, or a map (its values).
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Value at(std::size_t position) const;
  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;
  [[nodiscard]] Value keys() const;
  [[nodiscard]] Value values() const;
  // Of a map: the position of a key, and the value there.
  [[nodiscard]] std::optional<std::size_t> key_position(const Value& key) const;
  [[nodiscard]] std::optional<Value> find(const Value& key) const;
  // Of a list of constants: the first position of an item. Takes constant time once it has been used.
  [[nodiscard]] std::optional<std::size_t> position_of(const Value& item) const;

  // The same for all copies of a list, map or long string, while one lasts; null for other values.
  [[nodiscard]] const void* identity() const { return on_heap() ? data_.object : nullptr; }
  // How many items it stores, with those of the lists and maps inside.
  [[nodiscard]] std::size_t nested_items() const { return on_heap() ? data_.object->nested_items : 0; }
  [[nodiscard]] bool is_last_copy() const { return on_heap() && data_.object->owners == 1; }

  // Whether two constants are the same. Values of different kinds differ, but true is 1.
  bool operator==(const Value& other) const;
  [[nodiscard]] std::size_t hash() const;

 private:
  enum class Form : std::uint8_t {
    None,
    ShortString,
    Pair,
    Range,
    Symbol,
    Bool,
    Number,
    Big,
    Text,
    Array,
    Generated,
    Map
  };
  static constexpr std::array kKinds{Kind::None,   Kind::String, Kind::List,   Kind::List,
                                     Kind::Symbol, Kind::Bool,   Kind::Number, Kind::Number,
                                     Kind::String, Kind::List,   Kind::List,   Kind::Map};

  static constexpr std::uint8_t kVariableFlag = 1;
  static constexpr std::uint8_t kHelpedFlag = 2;
  static constexpr std::uint8_t kTypelessFlag = 4;

  struct Object {
    std::size_t owners = 1;
    std::uint32_t nested_items = 0;
    std::uint16_t depth = 0;
    bool constant = true;
    bool searched = false;
  };
  struct Big;
  struct Text;
  struct Array;
  struct Generated;
  struct Map;

  // Small numbers, symbols, short strings, ranges and pairs of integers need no heap.
  struct Data {
    Form form = Form::None;
    std::uint8_t length = 0;  // Of a short string.
    Coding::Type type = Coding::Type::Number;
    std::uint8_t flags = 0;
    std::uint32_t small = 0;  // A symbol's term, a range's step, or the line of a number's other spelling.
    union {
      std::array<Int, 2> words{};
      std::array<char, 2 * sizeof(Int)> characters;
      Object* object;
    };
  };

  Value(Form form, Int first, Int second) {
    data_.form = form;
    data_.words = {first, second};
  }
  Value(Form form, Object* object);

  [[nodiscard]] bool on_heap() const { return data_.form >= Form::Big; }
  template <class Contents>
  [[nodiscard]] Contents& contents() const {
    return *static_cast<Contents*>(data_.object);
  }
  [[nodiscard]] std::size_t size_of_other_form() const;
  [[nodiscard]] Value item_of_other_form(std::size_t position) const;
  [[nodiscard]] Value character(std::size_t position) const;
  [[noreturn]] void refuse_big() const;
  void destroy() noexcept;

  Data data_;
};

struct Value::Array : Object {
  std::vector<Value> items;
  std::unique_ptr<ItemIndex> index;
};

inline Value Value::symbol(const Symbol& symbol) {
  const Coding& coding = symbol.coding;
  const Int scale =
      coding.type == Coding::Type::String ? std::bit_cast<Int>(coding.alphabet) : coding.denominator;
  Value value(Form::Symbol, scale, symbol.traits.defined.id);
  value.data_.small = symbol.term.id;
  value.data_.type = coding.type;
  value.data_.flags = (symbol.traits.variable ? kVariableFlag : 0U) |
                      (symbol.traits.helped ? kHelpedFlag : 0U) | (coding.typeless ? kTypelessFlag : 0U);
  return value;
}

inline Symbol Value::as_symbol() const {
  const bool is_string = data_.type == Coding::Type::String;
  return {.term = {data_.small},
          .coding = {.type = data_.type,
                     .denominator = is_string ? 1 : data_.words[0],
                     .alphabet = is_string ? std::bit_cast<const Alphabet*>(data_.words[0]) : nullptr,
                     .typeless = (data_.flags & kTypelessFlag) != 0},
          .traits = {.defined = {static_cast<std::uint32_t>(data_.words[1])},
                     .variable = (data_.flags & kVariableFlag) != 0,
                     .helped = (data_.flags & kHelpedFlag) != 0}};
}

inline std::optional<IntRange> Value::as_range() const {
  if (data_.form != Form::Range) return std::nullopt;
  return IntRange{.first = data_.words[0],
                  .step = static_cast<std::int32_t>(data_.small),
                  .size = static_cast<std::size_t>(data_.words[1])};
}

inline std::size_t Value::size() const {
  if (data_.form == Form::Array) return contents<Array>().items.size();
  return data_.form == Form::Pair ? 2 : size_of_other_form();
}

inline Value Value::at(std::size_t position) const {
  if (data_.form == Form::Array) return contents<Array>().items[position];
  if (data_.form == Form::Pair) return integer(data_.words[position == 0 ? 0 : 1]);
  if (const auto range = as_range()) return integer(range->at(position));
  return item_of_other_form(position);
}

class Value::Iterator {
 public:
  Iterator(const Value& whole, std::size_t position) : whole_(&whole), position_(position) {}

  Value operator*() const { return whole_->at(position_); }
  Iterator& operator++() {
    poll_stop_at(position_++);
    return *this;
  }
  bool operator==(const Iterator&) const = default;

 private:
  const Value* whole_;
  std::size_t position_;
};

inline Value::Iterator Value::begin() const { return {*this, 0}; }
inline Value::Iterator Value::end() const { return {*this, size()}; }

struct ValueHash {
  std::size_t operator()(const Value& value) const { return value.hash(); }
};

// The strings that a symbol may be.
struct Alphabet {
  Value strings;
  bool declared = false;  // They are a variable's domain, so any other string written beside it is a slip.
};

// These throw Error past the limits of lang/limits.hpp.
[[noreturn]] void throw_too_many_items();
inline void check_item_count(Wide count) {
  if (count > kMaxItems) throw_too_many_items();
}
void check_nested_item_count(Wide count);
void check_text_size(Wide bytes);

}  // namespace btlang
