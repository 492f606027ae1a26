#include "lang/value/formatting.hpp"

#include <fmt/format.h>

#include <charconv>

#include "lang/error.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

constexpr std::size_t kDefaultPlaces = 6;
constexpr std::size_t kGroupSize = 3;

struct Format {
  std::string_view fill = " ";
  char align = 0;
  char sign = 0;
  std::size_t width = 0;
  char grouping = 0;
  std::optional<std::size_t> precision;
  char type = 0;
};

// The first character, if it is one of these.
char take(std::string_view& text, std::string_view choices) {
  const char first = !text.empty() && choices.find(text[0]) != std::string_view::npos ? text[0] : '\0';
  if (first != 0) text.remove_prefix(1);
  return first;
}

std::size_t take_number(std::string_view& text) {
  std::size_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  check_item_count(failure == std::errc::result_out_of_range ? SIZE_MAX : number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

Format parse_format(std::string_view text) {
  Format format;
  std::string_view rest = text;
  const std::size_t align_at = rest.find_first_of("<>^", 1);
  if (align_at != std::string_view::npos && character_count(rest.substr(0, align_at)) == 1) {
    format.fill = rest.substr(0, align_at);
    rest.remove_prefix(align_at);
  }
  format.align = take(rest, "<>^");
  format.sign = take(rest, "+- ");
  if (take(rest, "0") != 0) {
    format.fill = "0";
    if (format.align == 0) format.align = '=';
  }
  format.width = take_number(rest);
  format.grouping = take(rest, ",_");
  if (take(rest, ".") != 0) format.precision = take_number(rest);
  format.type = take(rest, "dfsb%");
  if (!rest.empty()) {
    throw Error(fmt::format("unknown format `{}`", text),
                "formats look like `>3`, `<10`, `^5`, `03`, `,` and `.2f`");
  }
  return format;
}

std::string number_text(const Value& number, const Format& format) {
  if ((format.type == 'd' || format.type == 'b') && !exact::is_whole(number)) {
    throw Error(
        fmt::format("the format `{}` needs a whole number, but this is {}", format.type, brief(number)));
  }
  if (format.precision && format.type != 'f' && format.type != '%') {
    throw Error("a number of decimal places is written with `f`, as in `.2f`");
  }
  const std::size_t places = format.precision.value_or(kDefaultPlaces);
  std::string text = format.type == 'f' ? exact::rounded_text(number, places)
                     : format.type == '%'
                         ? exact::rounded_text(exact::product(number, Value::integer(100)), places) + "%"
                     : format.type == 'b' ? exact::binary_text(number)
                                          : exact::text(number);
  const std::size_t first_digit = text[0] == '-' ? 1 : 0;
  std::size_t end = std::min(text.find_first_not_of("0123456789", first_digit), text.size());
  for (; format.grouping != 0 && end > first_digit + kGroupSize; end -= kGroupSize) {
    text.insert(end - kGroupSize, 1, format.grouping);
  }
  if (first_digit == 0 && (format.sign == '+' || format.sign == ' ')) text.insert(0, 1, format.sign);
  return text;
}

std::string padded(std::string text, const Format& format, char align) {
  const std::size_t missing = format.width - std::min(format.width, character_count(text));
  const std::size_t before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
  std::string padding;
  for (std::size_t count = 0; count < missing; ++count) padding += format.fill;
  const bool keeps_sign_first = align == '=' && text.find_first_of("+- ") == 0;
  text.insert(keeps_sign_first ? 1 : 0, padding, 0, before * format.fill.size());
  return text.append(padding, before * format.fill.size());
}

}  // namespace

Value printable(const Value& value) {
  return map_symbols(value, [](const Value& symbol) {
    if (!symbol.as_symbol().traits.variable) return Value();
    throw Error("text cannot be made of a value that depends on variables",
                "only `show` sees the variables' values");
  });
}

std::string formatted(const Value& constant, std::string_view format) {
  if (format.empty()) return to_text(constant);
  const Format parsed = parse_format(format);
  const bool needs_number = parsed.type != 0 && parsed.type != 's';
  if (constant.is(Kind::Number) || (constant.is(Kind::Bool) && needs_number)) {
    return padded(number_text(constant, parsed), parsed, parsed.align == 0 ? '>' : parsed.align);
  }
  if (needs_number)
    throw Error(fmt::format("the format `{}` needs a number, but this is {}", format, describe(constant)));
  const Value whole = Value::string(to_text(constant));
  std::string text;
  for (std::size_t at = 0; at < std::min(whole.size(), parsed.precision.value_or(SIZE_MAX)); ++at) {
    poll_stop_at(at);
    text += whole.at(at).as_string();
  }
  return padded(std::move(text), parsed, parsed.align == 0 ? '<' : parsed.align);
}

}  // namespace btlang
