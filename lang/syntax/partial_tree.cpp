#include "lang/syntax/partial_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "lang/error.hpp"
#include "lang/limits.hpp"

namespace btlang {

void throw_too_deep(const Span& span) {
  throw Error(span, fmt::format("this is nested too deeply: the limit is {} levels", kMaxNesting),
              "name some of the parts with `let`");
}

Node make_node(Syntax kind, Span span, std::vector<Node> children) {
  Node node{.kind = kind, .span = span, .children = std::move(children)};
  for (const Node& child : node.children) node.depth = std::max<std::uint16_t>(node.depth, child.depth + 1);
  if (node.depth > kMaxNesting) throw_too_deep(span);
  return node;
}

Node make_literal(Span span, Value value) {
  return {.kind = Syntax::Literal, .span = span, .value = std::move(value)};
}

void PartialTree::gather(Syntax kind, Shaper shape, std::size_t first, std::size_t begin, std::size_t end) {
  poll_stop();
  std::vector<Node> children(std::make_move_iterator(nodes.begin() + static_cast<std::ptrdiff_t>(first)),
                             std::make_move_iterator(nodes.end()));
  discard(first);
  Node node = make_node(kind, span(begin, end), std::move(children));
  nodes.push_back(shape == nullptr ? std::move(node) : shape(std::move(node)));
}

void PartialTree::discard(std::size_t first) { nodes.resize(first); }

void PartialTree::go_deeper(std::size_t offset) {
  if (++nesting > kMaxNesting) throw_too_deep(span(offset, offset));
}

Span PartialTree::span(std::size_t begin, std::size_t end) const {
  return {source, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

}  // namespace btlang
