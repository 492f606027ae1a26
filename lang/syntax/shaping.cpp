#include "lang/syntax/shaping.hpp"

#include <algorithm>
#include <iterator>

#include "lang/error.hpp"
#include "lang/syntax/partial_tree.hpp"

namespace btlang {
namespace {

Node with_kind(Syntax kind, Node node) {
  node.kind = kind;
  return node;
}

bool has_slice(const Node& index) {
  return std::ranges::any_of(index.children, [](const Node& key) { return key.is(Syntax::Slice); });
}

void check_call(const Node& callee, const Node& arguments) {
  if (callee.is(Syntax::Name)) return;
  const bool is_method = callee.is(Syntax::Index) && callee.span.text().back() != ']';
  throw Error(arguments.span, "only a function's name can be called",
              is_method ? "there are no methods: write `f(x)` for `x.f()`, and `join(xs, \", \")` to join"
                        : "to multiply, write `*`");
}

}  // namespace

Node shape_tuple(Node node) { return shape_collection(with_kind(Syntax::List, std::move(node))); }

Node shape_parentheses(Node node) {
  if (node.children.size() != 1) return shape_tuple(std::move(node));
  Node inner = std::move(node[0]);
  // A literal's span is its own text, which errors about its contents rely on.
  if (!inner.is(Syntax::Literal)) inner.span = node.span;
  return inner;
}

Node shape_collection(Node node) {
  if (node.children.empty()) return node;
  if (!node.children.back().present()) {
    node.children.pop_back();
  } else if (node.children.back().is(Syntax::Clauses)) {
    node.kind = node.is(Syntax::Map) ? Syntax::MapComprehension : Syntax::Comprehension;
  }
  return node;
}

Node shape_generator(Node node) { return with_kind(Syntax::Comprehension, std::move(node)); }

Node shape_slice(Node node) { return with_kind(Syntax::Slice, std::move(node)); }

Node shape_conditional(Node node) { return with_kind(Syntax::Conditional, std::move(node)); }

Node shape_postfixes(Node node) {
  Node whole = std::move(node[0]);
  for (Node& postfix : std::span(node.children).subspan(1)) {
    if (postfix.is(Syntax::Call)) check_call(whole, postfix);
    const Span span{node.span.source, node.span.begin, postfix.span.end};
    std::vector<Node> children;
    // a[i][j] becomes a[i, j], which with variable keys is one lookup.
    if (postfix.is(Syntax::Index) && whole.is(Syntax::Index) && !has_slice(whole)) {
      children = std::move(whole.children);
    } else {
      children.push_back(std::move(whole));
    }
    std::ranges::move(postfix.children, std::back_inserter(children));
    whole = make_node(postfix.kind, span, std::move(children));
  }
  return whole;
}

// From names and axes in turn, then the domain and the value that they share.
Node shape_declarations(Node node) {
  const std::size_t shared = node.children.size() - 2;
  std::vector<Node> declarations;
  for (std::size_t at = 0; at < shared; at += 2) {
    const Span span{node.span.source, node[at].span.begin, node[at + 1].span.end};
    declarations.push_back(
        make_node(Syntax::Declaration, span, {node[at], node[at + 1], node[shared], node[shared + 1]}));
  }
  return make_node(node.kind, node.span, std::move(declarations));
}

}  // namespace btlang
