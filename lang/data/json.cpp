#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "lang/data/data.hpp"
#include "lang/error.hpp"
#include "lang/limits.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

using Json = nlohmann::json;

// Walks the text through a shared pointer, because the parser tells its listener no positions.
// NOLINTBEGIN(readability-identifier-naming)
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};
// NOLINTEND(readability-identifier-naming)

// The parser's listener. It is given each number's own text, which keeps decimals exact.
class ValueBuilder {
 public:
  ValueBuilder(std::string_view text, std::string_view file) : text_(text), file_(file), at_(text.data()) {}

  Value build() {
    const char* end = text_.data() + text_.size();
    try {
      Json::sax_parse(Cursor{&at_}, Cursor{&end}, this, Json::input_format_t::json, /*strict=*/true,
                      /*ignore_comments=*/true);
    } catch (Error& error) {
      const auto read = std::max<std::size_t>(at_ - text_.data(), 1);
      error.diagnostic().place = place_in(file_, text_, read - 1, read);
      throw;
    }
    return open_[0].values[0];
  }

  bool null() { return add({}); }
  bool boolean(bool truth) { return add(Value::boolean(truth)); }
  bool number_integer(std::int64_t number) {
    return number > INT64_MIN ? add(Value::integer(number)) : number_float(0, std::to_string(number));
  }
  bool number_unsigned(std::uint64_t number) {
    return number <= INT64_MAX ? add(Value::integer(static_cast<Int>(number)))
                               : number_float(0, std::to_string(number));
  }
  bool number_float(double /*rounded*/, const std::string& text) { return add(exact::parse(text).value()); }
  bool string(const std::string& text) { return add(Value::string(text)); }
  static bool binary(const Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return start(); }
  bool start_array(std::size_t /*size*/) { return start(); }
  bool key(const std::string& text) {
    open_[depth_].keys.push_back(Value::string(text));
    return true;
  }
  bool end_array() {
    Value list = Value::list(std::exchange(open_[depth_--].values, {}));
    return add(std::move(list));
  }
  bool end_object() {
    Level& level = open_[depth_--];
    Value keys = Value::list(std::exchange(level.keys, {}));
    if (keys != level.last_keys) {
      check_distinct(keys);
      level.last_keys = std::move(keys);
    }
    return add(Value::map(level.last_keys, Value::list(std::exchange(level.values, {}))));
  }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const Json::exception& error) {
    // The parser's message starts with its own name for the error and the place, and may quote much text.
    std::string_view reason = error.what();
    const std::size_t dash = reason.find(" - ");
    reason.remove_prefix(dash != std::string_view::npos ? dash + 3 : reason.find(' ') + 1);
    throw Error(fmt::format("this is not valid JSON: {}", reason.substr(0, reason.find("; last read"))));
  }

 private:
  struct Level {
    std::vector<Value> keys;
    std::vector<Value> values;
    Value last_keys;  // Records mostly have the same keys, and then share them.
  };

  static void check_distinct(const Value& keys) {
    for (std::size_t position = 0; position < keys.size(); ++position) {
      if (keys.position_of(keys.at(position)) == position) continue;
      throw Error(fmt::format("this object has the key {} twice", brief(keys.at(position))));
    }
  }

  bool start() {
    if (++depth_ > kMaxNesting)
      throw Error(fmt::format("this is nested too deeply: the limit is {}", kMaxNesting));
    open_.resize(std::max(open_.size(), depth_ + 1));
    return true;
  }

  bool add(Value value) {
    poll_stop_at(added_++);
    open_[depth_].values.push_back(std::move(value));
    return true;
  }

  std::string_view text_;
  std::string_view file_;
  const char* at_;
  std::vector<Level> open_{1};
  std::size_t depth_ = 0;
  std::size_t added_ = 0;
};

}  // namespace

Value parse_json(std::string_view text, const std::string& file) { return ValueBuilder(text, file).build(); }

}  // namespace btlang
