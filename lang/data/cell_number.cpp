#include "lang/data/cell_number.hpp"

#include <charconv>

#include "lang/data/characters.hpp"
#include "lang/error.hpp"
#include "lang/value/exact.hpp"

namespace btlang {
namespace {

using namespace std::string_view_literals;

bool take(std::string_view& text, std::string_view start) {
  const bool found = !text.empty() && text[0] == start[0] && text.starts_with(start);
  if (found) text.remove_prefix(start.size());
  return found;
}

// Leaves the digits and marks, and tells whether the amount is negative. Sign and unit stand in any order.
bool take_sign_and_unit(std::string_view& text, CellNumber& number) {
  const auto take_unit = [&] {
    for (const std::string_view unit : {"$"sv, "€"sv, "£"sv, "¥"sv, "₹"sv, "%"sv}) {
      if (!number.unit.empty() || (!text.starts_with(unit) && !text.ends_with(unit))) continue;
      if (!take(text, unit)) text.remove_suffix(unit.size());
      number.unit = unit;
    }
    text = without_padding(text);
  };
  take_unit();
  if (text == "-" && !number.unit.empty()) text = "0";  // So accountants write 0.
  const bool is_aside = text.starts_with('(') && text.ends_with(')');
  if (is_aside) text = text.substr(1, text.size() - 2);
  const bool is_negative = is_aside || take(text, "-") || take(text, "−");
  if (!is_negative) take(text, "+");
  if (!text.starts_with(' ')) take_unit();
  number.is_bare_aside = is_aside && number.unit.empty();
  return is_negative;
}

// The digits before the decimal mark. Groups have three, but in India all before the last have two.
std::optional<std::string> take_whole_part(std::string_view& text, char decimal_mark) {
  std::string digits;
  std::string sizes;  // A digit for each group's.
  do {
    const auto size = static_cast<std::size_t>(std::ranges::find_if_not(text, is_ascii_digit) - text.begin());
    digits += text.substr(0, size);
    sizes += static_cast<char>('0' + std::min<std::size_t>(size, 9));
    text.remove_prefix(size);
    // A plain space is not among the marks: "100 200" is as likely two numbers.
  } while (take(text, decimal_mark == '.' ? ","sv : "."sv) || take(text, "'") || take(text, "’") ||
           take(text, "\u00A0") || take(text, "\u202F"));
  const auto is_grouped_by = [&](char size) {
    return sizes[0] > '0' && sizes[0] <= size && sizes.back() == '3' &&
           sizes.find_first_not_of(size, 1) >= sizes.size() - 1;
  };
  const bool is_well_grouped =
      sizes.size() == 1 || is_grouped_by('3') || (decimal_mark == '.' && is_grouped_by('2'));
  return is_well_grouped && (digits.size() < 2 || digits[0] != '0') ? std::optional(digits) : std::nullopt;
}

}  // namespace

std::optional<CellNumber> cell_number(std::string_view text, char decimal_mark) {
  if (text.empty() || is_ascii_letter(text[0])) return std::nullopt;
  if (Int whole = 0; text[0] > '0' && std::ranges::all_of(text, is_ascii_digit)) {
    const bool fits = std::from_chars(text.data(), text.data() + text.size(), whole).ec == std::errc{};
    return fits ? std::optional(CellNumber{Value::integer(whole)}) : std::nullopt;
  }
  CellNumber number;
  const bool is_negative =
      (!is_ascii_digit(text.front()) || !is_ascii_digit(text.back())) && take_sign_and_unit(text, number);
  std::optional<std::string> plain = take_whole_part(text, decimal_mark);
  if (!plain) return std::nullopt;
  if (take(text, {&decimal_mark, 1})) {
    *plain += '.';
  } else if (plain->empty() || (!text.empty() && text.find_first_of("+-") != 1)) {
    return std::nullopt;  // Programs write an exponent with a sign, or after decimals.
  }
  try {
    const std::optional<Value> size = exact::parse(plain->append(text));
    if (!size) return std::nullopt;
    number.value = is_negative ? exact::negative(*size) : *size;
    if (number.unit == "%") number.value = exact::quotient(number.value, Value::integer(100));
    return number;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace btlang
