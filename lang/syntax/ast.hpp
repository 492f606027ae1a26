#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lang/source.hpp"
#include "lang/value/value.hpp"

namespace btlang {

// Each line gives a node's children. A part marked ? may be Absent.
enum class Syntax : std::uint8_t {
  Absent,
  Operator,  // none; has `op`

  Literal,           // none; has `value`
  Name,              // none; the resolver gives it a slot
  Format,            // the pieces of an f-string: Literal or Field
  Field,             // expression, Format? (what follows the colon)
  List,              // items; also a tuple, and the targets that unpack one
  Map,               // key, value, key, value, ...
  Comprehension,     // item, Clauses
  MapComprehension,  // key, value, Clauses
  Prefix,            // Operator, operand
  Arithmetic,        // operand, Operator, operand, ... from left to right
  Comparison,        // the same
  Range,             // from, Operator, to
  Logic,             // operand, Operator, operand, ... all of one precedence
  Conditional,       // then, condition, otherwise
  Call,              // Name, arguments; the resolver puts them in the order of the parameters
  Keyword,           // Name, expression: a named argument, or a parameter and its default?
  Index,             // collection, keys; `m.name` has a Literal key
  Slice,             // from?, to?

  Clauses,      // Loop or Filter
  Loop,         // targets, collection; also a named axis
  Filter,       // condition
  Group,        // the axes of a declaration, or the parameters (each a Keyword) of a def
  Declaration,  // Name, Group, domain?, value? (a param's default, or a state's start)

  Block,       // statements
  Param,       // Declarations
  Var,         // Declarations
  Aux,         // Declarations
  State,       // Declarations
  Let,         // targets, expression
  Given,       // Name, expression?
  Constraint,  // label?, condition, Clauses
  Prefer,      // label?, condition, weight?, Clauses
  For,         // Loop, Block
  If,          // condition, Block, condition, Block, ...; the condition of `else` is Absent
  Def,         // Name, Group, Block; the body of `def f() = e` is one Return
  Return,      // expression
  Import,      // Literal
  Assert,      // condition, message?, Clauses
  Goal,        // Name (one, all, count, unique, minimize or maximize), objective?
  Show,        // expression, Clauses
  Move,        // label, guard?, cost?, Block
  Assign,      // Name or Index of a Name, Operator (Assign, Add or Subtract), expression
  Target,      // condition
};

enum class Operator : std::uint8_t {
  Assign,
  Iff,
  Implies,
  Or,
  Xor,
  And,
  Not,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  In,
  NotIn,
  Through,  // ..
  UpTo,     // ..<
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
  Power,
};

struct Callable;

struct Node {
  Syntax kind = Syntax::Absent;
  Operator op = Operator::Assign;
  bool global = false;      // Whether a Name's slot is among the top-level names, or in its call's frame.
  std::uint16_t depth = 0;  // Of the tree below.
  std::uint32_t slot = 0;
  Span span;
  // Of a Literal; a Name has its text here. The resolver gives a List of constants its value, and a Map whose
  // keys are distinct constants their list.
  Value value;
  const Callable* function = nullptr;  // What a Call calls.
  std::vector<Node> children;

  [[nodiscard]] bool is(Syntax wanted) const { return kind == wanted; }
  [[nodiscard]] bool present() const { return kind != Syntax::Absent; }
  [[nodiscard]] std::string_view name() const { return value.as_string(); }
  const Node& operator[](std::size_t child) const { return children[child]; }
  Node& operator[](std::size_t child) { return children[child]; }
};

}  // namespace btlang
