#include "lang/syntax/syntax_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "lang/error.hpp"

namespace btlang {
namespace {

struct Slip {
  std::string_view text;
  std::string_view hint;
};

constexpr std::string_view kStatement = "a statement";

// Operators of other languages, longer ones first.
constexpr auto kForeignSigns = std::to_array<Slip>({
    {"<->", "write `<=>` for `<->`"},
    {"===", "write `==` for `===`"},
    {"!==", "write `!=` for `!==`"},
    {"...", "a range is `1..9`, or `0..<n` without its end"},
    {"&&", "write `and` for `&&`"},
    {"||", "write `or` for `||`"},
    {"/\\", "write `and` for `/\\`"},
    {"\\/", "write `or` for `\\/`"},
    {"->", "write `=>` for `->`"},
    {"<>", "write `!=` for `<>`"},
    {"=<", "write `<=` for `=<`"},
    {"/*", "a comment starts with `#`"},
    {"<<", "there are no bit operators: write `x * 2 ** k` for `x << k`"},
    {">>", "there are no bit operators: write `x // 2 ** k` for `x >> k`"},
    {"&", "`and` joins conditions; numbers have no bit operators, but bit k of x is `x // 2 ** k % 2`"},
    {"|", "`or` joins conditions; numbers have no bit operators, but bit k of x is `x // 2 ** k % 2`"},
    {"^",
     "write `**` for a power; `xor` joins only conditions, and numbers have no bit operators, but bit k of x "
     "is `x // 2 ** k % 2`"},
    {"!", "write `not` for `!`"},
    {"~", "`not` negates a condition; numbers have no bit operators, but `~x` is `-x - 1`"},
    {"?", "a choice is written `a if condition else b`"},
    {"≠", "write `!=` for `≠`"},
    {"≤", "write `<=` for `≤`"},
    {"≥", "write `>=` for `≥`"},
    {"×", "write `*` for `×`"},
    {"−", "write a plain `-`"},
    {"–", "write a plain `-`"},
    {"“", "write plain quotes, `\"`"},
    {"‘", "write plain quotes, `\"`"},
    {"\u00A0", "this is a no-break space: write a plain one"},
});

constexpr auto kForeignWords = std::to_array<Slip>({
    {"elif", "write `else if`"},
    {"while", "there is no `while`: a spec says what a solution is, and loops with `for`"},
    {"where", "write `if` for `where`"},
    {"mod", "write `%` for `mod`"},
    {"div", "write `//` for `div`"},
    {"is", "write `==` for `is`"},
    {"then", "a choice is written `a if condition else b`, and a block `if condition { ... }`"},
    {"print", "write `show` for `print`"},
    {"output", "write `show` for `output`"},
    {"solve", "write `goal one`, `goal all` or `goal minimize ...`"},
    {"minimize", "write `goal minimize ...`"},
    {"maximize", "write `goal maximize ...`"},
    {"include", "write `import` for `include`"},
    {"forall", "write `constraint ... for i in xs`"},
});

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

// The word or the character that starts the text.
std::string_view first_token(std::string_view text) {
  if (text.empty()) return text;
  const auto* const end = is_word_byte(text[0])
                              ? std::ranges::find_if_not(text, is_word_byte)
                              : std::find_if(text.begin() + 1, text.end(), starts_character);
  return {text.begin(), end};
}

std::string describe_token(std::string_view token) {
  if (token.empty()) return "the end of the text";
  if (token == "\n") return "the end of the line";
  if (std::iscntrl(static_cast<unsigned char>(token[0])) != 0) return "a control character";
  return fmt::format("`{}`", token);
}

std::string statement_hint(std::string_view rest) {
  const std::string_view token = first_token(rest);
  if (rest.starts_with("//") || rest.starts_with('%')) return "a comment starts with `#`";
  if (rest.substr(token.size()).starts_with("++")) return "write `x += 1` for `x++`";
  if (token == "}") return "no block is open here";
  if (token == "else") return "`else` follows the `}` of an `if`";
  if (rest.find_first_of("+-*/=<>") == 0) return "to go on over two lines, end the first with the operator";
  const std::vector<std::string> words{"param",  "let",   "var",    "aux",    "given",  "constraint",
                                       "prefer", "def",   "return", "import", "assert", "goal",
                                       "show",   "state", "move",   "target"};
  const std::string near = did_you_mean(token, words);
  return near.empty() ? "a condition that must hold starts with `constraint`" : near;
}

std::string hint_for(std::string_view text, std::size_t offset, std::string_view what) {
  const std::string_view rest = text.substr(offset);
  const std::string_view token = first_token(rest);
  for (const Slip& slip : kForeignSigns) {
    // The grammar may have taken the sign's first characters for an operator.
    for (std::size_t taken = 0; taken < slip.text.size() && taken <= offset; ++taken) {
      if (text.substr(offset - taken).starts_with(slip.text)) return std::string(slip.hint);
    }
  }
  if (const auto* slip = std::ranges::find(kForeignWords, token, &Slip::text); slip != kForeignWords.end()) {
    return std::string(slip->hint);
  }
  if (what == kStatement) return statement_hint(rest);
  const std::string_view line = text.substr(0, offset).substr(text.substr(0, offset).rfind('\n') + 1);
  if (line.ends_with("lambda ")) return "functions are not values: write a comprehension, or a `def`";
  if (line.find("// ") != std::string_view::npos && !token.empty() && is_word_byte(token[0])) {
    return "`//` divides, and a comment starts with `#`";
  }
  if (what == "`in`") return "a variable is declared as `var x in 1..9`, and a loop as `for x in xs`";
  if (what == "`{`") return "a block is written `{ ... }`, after one `for` or `if`";
  if (what == "`:`") return "a map is written `{key: value}`, and a set of values as a list, `[1, 2]`";
  if (what == "a name")
    return !token.empty() && std::isalpha(static_cast<unsigned char>(token[0])) != 0
               ? fmt::format("`{}` is a reserved word", token)
               : "";
  if (token == ":" && what == "`]`")
    return "a slice has no step: write `reversed(xs)`, or loop over `range(0, len(xs), 2)`";
  if (token == "=") return "write `==` to compare";
  if (token == "," && what == "the end of the statement") return "conditions are joined with `and`";
  if (token == "if") return "`a if condition` needs `else b`; a filter stands after its `for`";
  if (token == "for") return "put brackets around this loop and its item: `[... for x in xs]`";
  if (token == ".") return "a decimal has digits on both sides of its point, as in `0.5`";
  if (offset > 0 && is_word_byte(text[offset - 1]) && !token.empty() && is_word_byte(token[0])) {
    return "to multiply, write `*`";
  }
  return "";
}

}  // namespace

void throw_expected(const PartialTree& tree, std::size_t offset, std::string_view what) {
  const std::string_view text = tree.source->text;
  const std::string_view token = first_token(text.substr(offset));
  // At the end of the text, the place to show is after its last token.
  const std::size_t shown = token.empty() ? text.find_last_not_of(" \t\r\n") + 1 : offset;
  throw Error(tree.span(shown, shown + token.size()),
              fmt::format("expected {}, but found {}", what, describe_token(token)),
              hint_for(text, offset, what));
}

void throw_unclosed(const PartialTree& tree, std::size_t opening, std::size_t offset) {
  const std::string_view text = tree.source->text;
  const char close = std::string_view(")]}")[std::string_view("([{").find(text[opening])];
  const std::string wanted = fmt::format("`{}`", close);
  const bool starts_line = text[text.find_last_not_of(" \t\r", offset - 1)] == '\n';
  const bool at_end = offset == text.size();
  // A word that starts a line most likely starts the next statement.
  if (!at_end && (!starts_line || !hint_for(text, offset, wanted).empty()))
    throw_expected(tree, offset, wanted);
  throw Error(
      tree.span(opening, opening + 1), fmt::format("this `{}` is not closed", text[opening]),
      at_end ? ""
             : fmt::format("{} or `,` is missing before line {}", wanted, tree.span(offset, offset).line()));
}

void throw_unclosed_string(const PartialTree& tree, std::size_t offset) {
  throw Error(tree.span(offset - 1, offset), "this string is not closed",
              R"(a string of several lines stands between """ and """)");
}

}  // namespace btlang
