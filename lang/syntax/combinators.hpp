// The PEGTL rules that build the tree and report errors.
#pragma once

#include <algorithm>
#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/normal.hpp>
#include <tao/pegtl/nothing.hpp>
#include <tao/pegtl/rules.hpp>
#include <tao/pegtl/utf8.hpp>
#include <utility>

#include "lang/syntax/partial_tree.hpp"
#include "lang/syntax/syntax_error.hpp"

namespace btlang::grammar {

using namespace tao::pegtl;

struct Input : memory_input<tracking_mode::lazy, eol::lf_crlf, const char*> {
  Input(const Source& spec, std::size_t start)
      : memory_input(spec.text.data() + start, spec.text.data() + spec.text.size(), ""),
        tree{.source = &spec} {}

  [[nodiscard]] std::size_t offset() const { return current() - tree.source->text.data(); }

  PartialTree tree;
};

template <class Rule>
bool matches(Input& input) {
  return normal<Rule>::template match<apply_mode::nothing, rewind_mode::required, nothing, normal>(input);
}

// A string literal as a template argument.
template <std::size_t Size>
struct Phrase {
  constexpr Phrase(const char (&literal)[Size]) { std::copy_n(literal, Size, letters); }
  [[nodiscard]] constexpr std::string_view view() const { return {letters, Size - 1}; }

  char letters[Size]{};
};

template <Phrase Text>
struct Symbols {
  static bool match(Input& input) {
    if (!std::string_view(input.current(), input.size()).starts_with(Text.view())) return false;
    input.bump(Text.view().size());
    return true;
  }
};

// A sequence that leaves no nodes behind if it fails.
template <class... Rules>
struct Attempt {
  static bool match(Input& input) {
    const std::size_t first = input.tree.nodes.size();
    if (matches<seq<Rules...>>(input)) return true;
    if (input.tree.nodes.size() > first) input.tree.discard(first);
    return false;
  }
};

// Whether the rule would not match here. Reads nothing, and leaves no nodes.
template <class Rule>
struct Unless {
  static bool match(Input& input) {
    const std::size_t first = input.tree.nodes.size();
    const bool absent = matches<not_at<Rule>>(input);
    input.tree.discard(first);
    return absent;
  }
};

// One node, whose children are the nodes that the rules make.
template <Syntax Kind, PartialTree::Shaper Shaper, class... Rules>
struct Build {
  static bool match(Input& input) {
    const std::size_t first = input.tree.nodes.size();
    const std::size_t begin = input.offset();
    if (!Attempt<Rules...>::match(input)) return false;
    input.tree.gather(Kind, Shaper, first, begin, input.offset());
    return true;
  }
};

template <Syntax Kind, class... Rules>
using Make = Build<Kind, nullptr, Rules...>;

template <PartialTree::Shaper Shaper, class... Rules>
using Shape = Build<Syntax::Group, Shaper, Rules...>;

// As Shape, but a lone node stands for itself.
template <PartialTree::Shaper Shaper, class... Rules>
struct Combine {
  static bool match(Input& input) {
    const std::size_t first = input.tree.nodes.size();
    const std::size_t begin = input.offset();
    if (!Attempt<Rules...>::match(input)) return false;
    if (input.tree.nodes.size() > first + 1) {
      input.tree.gather(Syntax::Group, Shaper, first, begin, input.offset());
    }
    return true;
  }
};

template <Operator Which, class Rule>
struct Token {
  static bool match(Input& input) {
    if (!Make<Syntax::Operator, Rule>::match(input)) return false;
    input.tree.nodes.back().op = Which;
    return true;
  }
};

struct Nothing : Make<Syntax::Absent, success> {};

template <class... Rules>
using Optional = sor<Attempt<Rules...>, Nothing>;

template <class Rule, Phrase What>
struct Expect {
  static bool match(Input& input) {
    if (!matches<Rule>(input)) throw_expected(input.tree, input.offset(), What.view());
    return true;
  }
};

// Every cycle of the grammar passes through here, which bounds the parser's recursion.
template <class... Rules>
struct Deeper {
  static bool match(Input& input) {
    input.tree.go_deeper(input.offset());
    const bool matched = matches<seq<Rules...>>(input);
    --input.tree.nesting;
    return matched;
  }
};

struct InBrackets {
  static bool match(Input& input) { return !input.tree.open_brackets.empty(); }
};

struct Comment : seq<one<'#'>, star<not_one<'\n'>>> {};
struct Space : one<' ', '\t', '\r'> {};
// Space that stays inside the statement, and space that may also pass line ends.
struct Gap : star<sor<Space, Comment, seq<InBrackets, one<'\n'>>>> {};
struct AnyGap : star<sor<Space, Comment, one<'\n'>>> {};

template <char Open, char Close, class... Rules>
struct Enclosed {
  static bool match(Input& input) {
    const std::size_t begin = input.offset();
    if (!one<Open>::match(input)) return false;
    input.tree.open_brackets.push_back(begin);
    Deeper<Gap, Rules..., Gap>::match(input);
    if (!one<Close>::match(input)) throw_unclosed(input.tree, begin, input.offset());
    input.tree.open_brackets.pop_back();
    return true;
  }
};

// The statements of a block.
template <class Rule>
struct Braced {
  static bool match(Input& input) {
    const std::size_t begin = input.offset();
    if (!one<'{'>::match(input)) return false;
    Deeper<Rule>::match(input);
    if (input.empty()) throw_unclosed(input.tree, begin, input.offset());
    return Expect<one<'}'>, "a statement">::match(input);
  }
};

template <class Close, class Piece>
struct UntilClosed {
  static bool match(Input& input) {
    if (!matches<until<Close, Piece>>(input)) throw_unclosed_string(input.tree, input.offset());
    return true;
  }
};

// Inside a move, a statement word may also start an assignment.
struct InMove {
  static bool match(Input& input) { return input.tree.in_move; }
};

template <class Rule>
struct AsMoveBody {
  static bool match(Input& input) {
    const bool outside = std::exchange(input.tree.in_move, true);
    const bool matched = matches<Rule>(input);
    input.tree.in_move = outside;
    return matched;
  }
};

}  // namespace btlang::grammar
