#pragma once

#include <string_view>
#include <vector>

#include "lang/syntax/ast.hpp"

namespace btlang {

// Throws Error if the tree becomes too deep.
Node make_node(Syntax kind, Span span, std::vector<Node> children = {});
Node make_literal(Span span, Value value);
[[noreturn]] void throw_too_deep(const Span& span);

// What the parser has read so far. Offsets are bytes of the source.
struct PartialTree {
  using Shaper = Node (*)(Node);

  const Source* source = nullptr;
  std::vector<Node> nodes;                 // Those without a parent yet.
  std::vector<std::size_t> open_brackets;  // Inside any, a line end is a space.
  std::size_t nesting = 0;
  bool in_move = false;

  // Makes the nodes from `first` on the children of a new one, which `shape` may rearrange.
  void gather(Syntax kind, Shaper shape, std::size_t first, std::size_t begin, std::size_t end);
  void discard(std::size_t first);
  void go_deeper(std::size_t offset);
  [[nodiscard]] Span span(std::size_t begin, std::size_t end) const;
};

}  // namespace btlang
