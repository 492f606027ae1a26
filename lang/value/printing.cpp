#include "lang/value/printing.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>

#include "lang/value/exact.hpp"

namespace btlang {
namespace {

// A brief form adds no more items to a collection once it is this long.
constexpr std::size_t kBriefLength = 40;
constexpr std::size_t kLongestTuple = 3;

class Printer {
 public:
  // A full printer has no namer, and a brief one has.
  Printer(std::string& text, const SymbolNamer* namer) : text_(&text), start_(text.size()), namer_(namer) {}

  void print(const Value& value) {
    switch (value.kind()) {
      case Kind::None: *text_ += "none"; break;
      case Kind::Bool: *text_ += value.as_bool() ? "true" : "false"; break;
      case Kind::Number: print_number(value); break;
      case Kind::String: print_string(value.as_string()); break;
      case Kind::Symbol: print_symbol(value.as_symbol()); break;
      default: print_collection(value);
    }
  }

 private:
  [[nodiscard]] bool is_brief() const { return namer_ != nullptr; }
  [[nodiscard]] bool is_full() const { return is_brief() && text_->size() - start_ > kBriefLength; }

  void print_number(const Value& number) {
    if (number.is_integer()) {
      const fmt::format_int digits(number.as_integer());
      text_->append(digits.data(), digits.size());
      return;
    }
    const std::string digits = exact::text(number);
    const bool is_cut = is_brief() && number.as_big() != nullptr && digits.size() > kBriefLength;
    *text_ += is_cut ? digits.substr(0, kBriefLength) + "..." : digits;
  }

  void print_string(std::string_view string) {
    const std::size_t start = text_->size();
    *text_ += '"';
    for (const char byte : string) {
      poll_stop_at(text_->size() - start);
      if (is_brief() && text_->size() - start > kBriefLength && starts_character(byte)) {
        *text_ += "...";
        break;
      }
      const bool is_plain = byte > '"' && byte != '\\';
      const std::size_t escape =
          is_plain ? std::string_view::npos : std::string_view("\n\r\t\"\\").find(byte);
      if (escape != std::string_view::npos) *text_ += '\\';
      *text_ += escape == std::string_view::npos ? byte : std::string_view("nrt\"\\")[escape];
    }
    *text_ += '"';
  }

  void print_symbol(const Symbol& symbol) {
    if (is_brief() && *namer_) {
      (*namer_)(*text_, symbol);
    } else {
      *text_ += "...";
    }
  }

  void print_collection(const Value& collection) {
    const std::size_t size = collection.size();
    if (const auto range = collection.as_range(); is_brief() && range && range->step == 1 && size > 1) {
      *text_ += fmt::format("{}..{}", range->first, range->at(size - 1));
      return;
    }
    if (!is_brief()) check_item_count(size);
    const bool is_map = collection.is(Kind::Map);
    std::string_view brackets = is_map ? "{}" : "[]";
    if (!is_map && is_brief() && size > 1 && size <= kLongestTuple) brackets = "()";
    *text_ += brackets[0];
    for (std::size_t position = 0; position < size; ++position) {
      poll_stop_at(position);
      if (position > 0) *text_ += ", ";
      if (is_full()) {
        *text_ += "...";
        break;
      }
      if (is_map) {
        print(collection.keys().at(position));
        *text_ += ": ";
      }
      print(collection.at(position));
    }
    *text_ += brackets[1];
    check_text_size(text_->size());
  }

  std::string* text_;
  std::size_t start_;
  const SymbolNamer* namer_;
};

std::string describe_symbol(const Symbol& symbol) {
  if (!symbol.traits.variable) return "an undefined value";
  if (symbol.coding.type == Coding::Type::Bool) return "a condition on variables";
  return fmt::format("a {} that depends on variables",
                     symbol.coding.type == Coding::Type::Number ? "number" : "string");
}

}  // namespace

std::string to_literal(const Value& value) {
  std::string text;
  Printer(text, nullptr).print(value);
  return text;
}

void append_text(std::string& text, const Value& value) {
  if (value.is(Kind::String)) {
    text += value.as_string();
  } else {
    Printer(text, nullptr).print(value);
  }
}

std::string to_text(const Value& value) {
  return value.is(Kind::String) ? std::string(value.as_string()) : to_literal(value);
}

std::string key_text(const Value& key) {
  if (!key.is(Kind::List)) return to_text(key);
  std::string text;
  for (std::size_t part = 0; part < key.size(); ++part)
    text += (part > 0 ? "," : "") + key_text(key.at(part));
  return text;
}

void append_brief(std::string& text, const Value& value, const SymbolNamer& name_symbol) {
  // Every constraint in a loop comes here, often with a cell of a grid.
  if (value.is_integer_pair()) {
    std::array<char, 2 * std::string_view("(-9223372036854775807, ").size()> buffer;
    text.append(buffer.data(), fmt::format_to(buffer.data(), FMT_COMPILE("({}, {})"),
                                              value.at(0).as_integer(), value.at(1).as_integer()) -
                                   buffer.data());
    return;
  }
  Printer(text, &name_symbol).print(value);
}

std::string brief(const Value& value) {
  std::string text;
  append_brief(text, value);
  return text;
}

std::string describe(const Value& value) {
  switch (value.kind()) {
    case Kind::Number: return "the number " + brief(value);
    case Kind::String: return "the string " + brief(value);
    case Kind::List: return "a list";
    case Kind::Map: return "a map";
    case Kind::Symbol: return describe_symbol(value.as_symbol());
    default: return brief(value);
  }
}

}  // namespace btlang
