// Built-ins on text and files.
#include <fmt/format.h>

#include "lang/builtins/builtins.hpp"
#include "lang/data/data.hpp"
#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/formatting.hpp"
#include "lang/value/long_text.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n";

std::string_view without_end(std::string_view text, std::string_view dropped) {
  return text.substr(0, text.find_last_not_of(dropped) + 1);
}

std::vector<Value> parts_of(std::string_view text, std::string_view separator,
                            std::string_view dropped_ends = "") {
  std::vector<Value> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(find_in_long(text, separator, start), text.size());
    poll_stop_at(parts.size());
    check_item_count(parts.size() + 1);
    parts.push_back(Value::string(without_end(text.substr(start, end - start), dropped_ends)));
    start = end + separator.size();
  }
  return parts;
}

std::string_view stripped(std::string_view text) {
  text = without_end(text, kWhiteSpace);
  return text.substr(std::min(text.find_first_not_of(kWhiteSpace), text.size()));
}

Value number_in(const Arguments& arguments) {
  if (const auto number = exact::parse(stripped(arguments[0].as_string()))) return *number;
  if (arguments[0].stray_cause() != nullptr) throw_not_a_number(arguments[0]);
  throw Error(fmt::format("{} is not a number", brief(arguments[0])));
}

// Rounds towards 0, as in Python.
Value to_integer(const Arguments& arguments) {
  if (!arguments[0].is(Kind::String))
    return arguments.interpreter.call_library("_truncated", arguments.values);
  Value number = number_in(arguments);
  if (exact::is_whole(number)) return number;
  throw Error(fmt::format("{} is not a whole number", brief(arguments[0])), "`number(text)` reads a decimal");
}

Value join(const Arguments& arguments) {
  const std::string_view separator = arguments.size() == 2 ? need_string(arguments[1], "a separator") : "";
  const Value parts = printable(need_collection(arguments[0]));
  check_item_count(parts.size());
  std::string text;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    poll_stop_at(at);
    if (at > 0) text += separator;
    append_text(text, parts.at(at));
    check_text_size(text.size());
  }
  return Value::string(text);
}

Value cut_from_first(const Arguments& arguments, Value parts) {
  arguments.algebra.data().add_parts(arguments[0], parts);
  return parts;
}

Value strip(const Arguments& arguments) {
  return cut_from_first(arguments, Value::string(stripped(need_string(arguments[0], "what is stripped"))));
}

// With no separator, the words.
Value split(const Arguments& arguments) {
  const std::string_view text = need_string(arguments[0], "what is split");
  if (arguments.size() == 2) {
    if (need_string(arguments[1], "a separator").empty()) {
      throw Error("a separator cannot be empty", "`values(text)` gives the characters");
    }
    return cut_from_first(arguments, Value::list(parts_of(text, arguments[1].as_string())));
  }
  std::vector<Value> words;
  for (std::size_t start = text.find_first_not_of(kWhiteSpace); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kWhiteSpace, start);
    poll_stop_at(words.size());
    words.push_back(Value::string(text.substr(start, end - start)));
    start = text.find_first_not_of(kWhiteSpace, end);
  }
  return cut_from_first(arguments, Value::list(std::move(words)));
}

// Without empty lines at the end.
Value lines(const Arguments& arguments) {
  const std::string_view text = without_end(need_string(arguments[0], "the argument of `lines`"), "\r\n");
  return Value::text_grid(text.empty() ? std::vector<Value>() : parts_of(text, "\n", "\r"));
}

Value load(const Arguments& arguments) {
  const std::string path =
      path_beside(*arguments.interpreter.user_site().span.source, need_string(arguments[0], "a path"));
  std::vector<std::string> text_columns;
  if (arguments.size() == 2) {
    for_each_leaf(arguments[1], [&](const Value& name) {
      text_columns.emplace_back(need_string(name, "a column's name"));
    });
  }
  return arguments.algebra.data().add_file(path, load_file(path, text_columns));
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"str", {"x"}, [](const Arguments& in) { return Value::string(to_text(printable(in[0]))); }},
    {"int", {"x"}, to_integer},
    {"join", {"xs", "separator?"}, join},
    {"split", {"text", "separator?"}, split},
    {"strip", {"text"}, strip},
    {"_number_in", {"text"}, number_in},
    {"lines", {"text"}, lines},
    {"load", {"path", "text?"}, load},
});

}  // namespace

std::span<const Builtin> text_builtins() { return kBuiltins; }

}  // namespace btlang
