// The values of words, numbers and strings.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <tao/pegtl/contrib/unescape.hpp>

#include "lang/error.hpp"
#include "lang/syntax/partial_tree.hpp"
#include "lang/syntax/shaping.hpp"
#include "lang/value/exact.hpp"

namespace btlang {
namespace {

constexpr std::string_view kBlanks = " \t\r";

bool is_blank(std::string_view line) { return line.find_first_not_of(kBlanks) == std::string_view::npos; }

// The part of the source that a string's text comes from.
struct Body {
  Span span;
  std::size_t indent = 0;  // Dropped from each line.
  bool has_fields = false;
};

// Leaves out a blank first and last line, and finds the common indent.
Body trim_lines(Body body) {
  const std::size_t first_end = body.span.text().find('\n');
  if (first_end == std::string_view::npos) return body;
  const std::size_t last_start = body.span.text().rfind('\n') + 1;
  const std::string_view text = body.span.text();
  if (is_blank(text.substr(last_start))) body.span.end = body.span.begin + last_start - 1;
  if (is_blank(text.substr(0, first_end))) {
    body.span.begin = std::min<std::uint32_t>(body.span.begin + first_end + 1, body.span.end);
  }
  body.indent = text.size();
  for (std::size_t start = first_end + 1; start != 0; start = text.find('\n', start) + 1) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    if (!is_blank(line)) body.indent = std::min(body.indent, line.find_first_not_of(kBlanks));
  }
  return body;
}

// Appends what the escape at the start of `raw` stands for, and gives its length.
// As in Python, a backslash that starts no escape is itself.
std::size_t append_escape(std::string_view raw, std::string& text) {
  constexpr std::string_view kEscaped = "nrt\\\"'";
  constexpr std::string_view kMeant = "\n\r\t\\\"'";
  if (const std::size_t simple = raw.size() > 1 ? kEscaped.find(raw[1]) : std::string_view::npos;
      simple != std::string_view::npos) {
    text += kMeant[simple];
    return 2;
  }
  constexpr std::size_t kUnicodeLength = std::string_view("\\u1234").size();
  if (unsigned code = 0;
      raw.starts_with("\\u") && raw.size() >= kUnicodeLength &&
      std::from_chars(&raw[2], raw.data() + kUnicodeLength, code, 16).ptr == raw.data() + kUnicodeLength &&
      tao::pegtl::unescape::utf8_append_utf32(text, code)) {
    return kUnicodeLength;
  }
  text += '\\';
  return 1;
}

// The text that the bytes of a body from `begin` up to `end` stand for.
Node text_piece(const Body& body, std::uint32_t begin, std::uint32_t end) {
  const Span span{body.span.source, begin, end};
  const std::string_view source = std::string_view(span.source->text).substr(0, end);
  std::string text;
  for (std::size_t at = begin; at < end;) {
    if (source[at - 1] == '\n')
      at = std::min({at + body.indent, source.find_first_not_of(kBlanks, at), source.size()});
    const std::string_view rest = source.substr(at);
    if (rest.empty()) break;
    if (rest[0] == '\\') {
      at += append_escape(rest, text);
      continue;
    }
    if (rest[0] != '\r') text += rest[0];
    at += body.has_fields && (rest.starts_with("{{") || rest.starts_with("}}")) ? 2 : 1;
  }
  return make_literal(span, Value::string(text));
}

Node format_node(const Body& body, Node node) {
  std::vector<Node> pieces;
  std::uint32_t done = body.span.begin;
  for (Node& field : node.children) {
    if (done < field.span.begin) pieces.push_back(text_piece(body, done, field.span.begin));
    done = field.span.end;
    pieces.push_back(std::move(field));
  }
  if (done < body.span.end) pieces.push_back(text_piece(body, done, body.span.end));
  return make_node(Syntax::Format, node.span, std::move(pieces));
}

// A date such as 2027-10-15 or 15/10/2027 that starts here would be worked out as arithmetic.
void refuse_date(const Span& number) {
  const std::string_view rest = std::string_view(number.source->text).substr(number.begin);
  const char mark = number.source->text[number.end];
  if (mark != '-' && mark != '/') return;
  std::array<unsigned, 3> parts{};
  const char* end = rest.data();
  for (unsigned& part : parts) {
    if (end != rest.data() && *end++ != mark) return;
    end = std::from_chars(end, rest.data() + rest.size(), part).ptr;
  }
  std::ranges::sort(parts);
  const bool is_date =
      parts[0] >= 1 && parts[0] <= 12 && parts[1] <= 31 && parts[2] >= 1900 && parts[2] < 2200;
  if (!is_date) return;
  const Span date{number.source, number.begin,
                  static_cast<std::uint32_t>(number.begin + (end - rest.data()))};
  throw Error(
      date, fmt::format("{} looks like a date, but would be worked out as arithmetic", date.text()),
      "there are no dates: number the days, or put it in quotes as a name; for arithmetic, add spaces");
}

}  // namespace

Node shape_word(Node node) {
  node.value = Value::string(node.span.text());
  return node;
}

Node shape_number(Node node) {
  std::string digits(node.span.text());
  std::erase(digits, '_');
  refuse_date(node.span);
  if (digits[0] == '0' && digits.find_first_of("0123456789", 1) == 1) {
    throw Error(
        node.span, "a number does not start with 0",
        "leave the 0 out; put a code in quotes, and write a time of day in minutes, as in `8 * 60 + 30`");
  }
  try {
    node.value = exact::parse(digits).value();
    return node;
  } catch (Error& error) {
    error.diagnostic().place = node.span.place();
    throw;
  }
}

Node shape_constant(Node node) {
  const std::string_view word = node.span.text();
  if (word != "none") node.value = Value::boolean(word == "true");
  return node;
}

Node shape_string(Node node) {
  Body body{.span = node.span, .has_fields = node.span.text()[0] == 'f'};
  if (body.has_fields) ++body.span.begin;
  const bool triple = body.span.text().starts_with(R"(""")") || body.span.text().starts_with("'''");
  body.span.begin += triple ? 3 : 1;
  body.span.end -= triple ? 3 : 1;
  if (triple) body = trim_lines(body);
  if (body.has_fields) return format_node(body, std::move(node));
  return make_literal(node.span, text_piece(body, body.span.begin, body.span.end).value);
}

Node shape_field_format(Node node) {
  const Body body{.span = node.span};
  return format_node(body, std::move(node));
}

}  // namespace btlang
