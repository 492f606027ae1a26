#include "lang/syntax/parser.hpp"

#include "lang/syntax/grammar.hpp"

namespace btlang {
namespace {

template <class Rule>
Node parse(const Source& source, std::size_t offset) {
  check_text_size(source.text.size());
  grammar::Input input(source, offset);
  grammar::matches<Rule>(input);
  return std::move(input.tree.nodes.back());
}

}  // namespace

Node parse_file(const Source& source) { return parse<grammar::File>(source, 0); }

Node parse_expression(const Source& source) { return parse<grammar::LoneExpression>(source, 0); }

Node parse_statement_at(const Source& source, std::size_t offset) {
  return parse<grammar::Expect<grammar::Statement, "a statement">>(source, offset);
}

}  // namespace btlang
