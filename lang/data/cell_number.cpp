#include "lang/data/cell_number.hpp"

#include <charconv>

#include "lang/data/characters.hpp"
#include "lang/error.hpp"

namespace btlang {
namespace {

using namespace std::string_view_literals;

bool take(std::string_view& text, std::string_view start) {
  const bool found = !text.empty() && text[0] == start[0] && text.starts_with(start);
  if (found) text.remove_prefix(start.size());
  return found;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && is_ascii_digit(text[size])) ++size;
  const std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

bool take_thousands_mark(std::string_view& text, char decimal_mark) {
  // A plain space is not among them: "100 200" is as likely two numbers.
  return take(text, decimal_mark == '.' ? ","sv : "."sv) || take(text, "'") || take(text, "’") ||
         take(text, "\u00A0") || take(text, "\u202F");
}

}  // namespace

std::string_view currency_of(std::string_view text) {
  take(text, "-");
  if (text.empty() || (is_ascii_digit(text.front()) && is_ascii_digit(text.back()))) return {};
  for (const std::string_view sign : {"$"sv, "€"sv, "£"sv, "¥"sv, "₹"sv}) {
    if (text.starts_with(sign) || text.ends_with(sign)) return sign;
  }
  return {};
}

std::optional<Number> cell_number(std::string_view text, char decimal_mark) {
  constexpr std::size_t kGroupSize = 3;
  if (text.empty() || is_ascii_letter(text[0])) return std::nullopt;
  std::string plain = take(text, "-") || take(text, "−") ? "-" : take(text, "+") ? "+" : "";
  if (const std::string_view sign = currency_of(text); !sign.empty()) {
    if (!take(text, sign)) text.remove_suffix(sign.size());
    text = without_padding(text);
    if (plain.empty() && take(text, "-")) plain = "-";
  }
  const std::string_view lead = take_digits(text);
  if (lead.size() > 1 && lead[0] == '0') return std::nullopt;
  plain += lead;
  if (Int whole = 0; text.empty() &&
                     std::from_chars(plain.data(), plain.data() + plain.size(), whole).ec == std::errc{} &&
                     whole > INT64_MIN) {
    return Number(whole);
  }
  while (take_thousands_mark(text, decimal_mark)) {
    const std::string_view group = take_digits(text);
    if (group.size() != kGroupSize || lead.empty() || lead == "0" || lead.size() > kGroupSize)
      return std::nullopt;
    plain += group;
  }
  if (take(text, {&decimal_mark, 1})) {
    plain += '.';
  } else if (lead.empty()) {
    return std::nullopt;
  }
  try {
    return Number::parse(plain.append(text));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace btlang
