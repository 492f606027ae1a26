// The slips that Interpreter notices in what is otherwise a valid spec.
#include <fmt/format.h>

#include <cctype>

#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"

namespace btlang {
namespace {

// The search for near misses ends here, so that it takes no noticeable time.
constexpr std::size_t kMostWordsCompared = 50'000;

// A string literal that is one of the expression's own values: not a key, a filter or a loop's collection.
const Node* find_literal(const Node& node, const Value& string) {
  if (node.is(Syntax::Literal)) return node.value == string ? &node : nullptr;
  for (const Node& child : node.children) {
    const bool is_value = !child.is(Syntax::Index) && !child.is(Syntax::Clauses) && !child.is(Syntax::Call) &&
                          !child.is(Syntax::Comparison);
    if (const Node* literal = is_value ? find_literal(child, string) : nullptr) return literal;
  }
  return nullptr;
}

// "nurse7" is no slip for "nurse1".
std::string without_digits(std::string_view word) {
  std::string letters(word);
  std::erase_if(letters, [](unsigned char byte) { return std::isdigit(byte) != 0; });
  return letters;
}

}  // namespace

void Interpreter::warn(std::string message, std::string hint) {
  warned_.insert(&user_site());
  warnings_.push_back({.message = std::move(message),
                       .place = user_site().span.place(),
                       .notes = stack_.trace(name_symbol_),
                       .hint = std::move(hint),
                       .warning = true});
}

void Interpreter::report_foreign_string(const Value& string, const Alphabet& alphabet,
                                        Algebra::Meeting meeting) {
  const bool is_direct = meeting == Algebra::Meeting::Direct;
  const Node* literal = is_direct ? find_literal(user_site(), string) : nullptr;
  // A function, a loop or a map may serve variables with different domains.
  if (literal == nullptr && alphabets_.is_declared(string)) return;
  if (literal == nullptr && is_direct) literal = literal_in_calls(string);
  if (literal == nullptr) return warn_of_near_miss(string, alphabet);
  throw Error(literal->span, fmt::format("{} is not in this variable's domain", brief(string)),
              nearest_string_hint(string, alphabet.strings, "the domain is"));
}

// Among the arguments of the calls under way, or the defaults that they take.
const Node* Interpreter::literal_in_calls(const Value& string) const {
  for (const CallStack::Frame& frame : stack_.calls()) {
    if (frame.function->in_library || frame.call->function != frame.function) continue;
    const Node& call = *frame.call;
    for (std::size_t at = 1; at < call.children.size(); ++at) {
      const Node& argument = call[at].present() ? call[at] : (*frame.function->definition)[1][at - 1][1];
      const bool is_written_out = argument.is(Syntax::Literal) || argument.is(Syntax::List);
      if (const Node* literal = is_written_out ? find_literal(argument, string) : nullptr) return literal;
    }
  }
  return nullptr;
}

// A string from a loop, a `let` or a data file need not be in the domain, but one that nearly is looks wrong.
void Interpreter::warn_of_near_miss(const Value& string, const Alphabet& alphabet) {
  if (words_compared_ > kMostWordsCompared || warned_.contains(&user_site()) ||
      !foreign_strings_.insert(string).second) {
    return;
  }
  words_compared_ += alphabet.strings.size();
  std::vector<std::string> words;
  for (const Value word : alphabet.strings) words.emplace_back(word.as_string());
  const auto near = nearest_word(string.as_string(), words);
  if (!near || without_digits(*near) == without_digits(string.as_string())) return;
  warn(fmt::format("{} is not in this variable's domain, so the two are never equal", brief(string)),
       fmt::format("did you mean \"{}\"?", *near));
}

void Interpreter::report_partial_key(const Symbol& key, const Value& keys) {
  const Terms& terms = algebra_->terms();
  if (terms.op(key.term) != Op::Variable || stack_.in_library() || warned_.contains(site_)) return;
  const std::size_t variable = terms.variable_index(key.term);
  if (writer_.array_of(variable).coding != key.coding) return;
  // Among any keys.size() + 1 values one is no key, so this ends soon.
  for (const Interval interval : model().variables[variable].domain.intervals()) {
    const auto range = keys.as_range();
    const bool ends_decide = range && range->step == 1 && key.coding.denominator == 1;
    for (Int code = interval.min; code <= interval.max;
         code = ends_decide ? std::max(code + 1, interval.max) : code + 1) {
      const Value value = key.coding.decode(code);
      if (keys.position_of(value)) continue;
      return warn(fmt::format("`{}` can be {}, which is not a key here", writer_.variable_name(variable),
                              brief(value)),
                  fmt::format("the keys are {}; for any other value the condition around this is false",
                              brief(keys)));
    }
  }
}

}  // namespace btlang
