// Turns a flat run of operands and operators into a tree.
#include <algorithm>

#include "lang/error.hpp"
#include "lang/limits.hpp"
#include "lang/syntax/partial_tree.hpp"
#include "lang/syntax/shaping.hpp"

namespace btlang {
namespace {

// From loosest to tightest.
enum class Level : std::uint8_t { Iff, Implies, Or, And, Not, Comparison, Range, Sum, Product, Sign, Power };

Level infix_level(Operator op) {
  switch (op) {
    case Operator::Iff: return Level::Iff;
    case Operator::Implies: return Level::Implies;
    case Operator::Or:
    case Operator::Xor: return Level::Or;
    case Operator::And: return Level::And;
    case Operator::Through:
    case Operator::UpTo: return Level::Range;
    case Operator::Add:
    case Operator::Subtract: return Level::Sum;
    case Operator::Multiply:
    case Operator::Divide:
    case Operator::FloorDivide:
    case Operator::Modulo: return Level::Product;
    case Operator::Power: return Level::Power;
    default: return Level::Comparison;
  }
}

Syntax kind_at(Level level) {
  if (level <= Level::And) return Syntax::Logic;
  if (level == Level::Comparison) return Syntax::Comparison;
  return level == Level::Range ? Syntax::Range : Syntax::Arithmetic;
}

bool rises(Operator op) { return op == Operator::Less || op == Operator::LessEqual; }
bool falls(Operator op) { return op == Operator::Greater || op == Operator::GreaterEqual; }

// Refuses a chain that readers would take in different ways.
void check_chain(Operator previous, const Node& next) {
  const Level level = infix_level(next.op);
  if (level == Level::Range)
    throw Error(next.span, "a range has two ends", "for a step, write `range(0, 10, 2)`");
  if (level == Level::Iff)
    throw Error(next.span, "`<=>` does not chain", "join the pairs with `and`, or add parentheses");
  if (level != Level::Comparison || (rises(previous) && rises(next.op)) ||
      (falls(previous) && falls(next.op)) || (previous == Operator::Equal && next.op == Operator::Equal)) {
    return;
  }
  if (previous == Operator::NotEqual && next.op == Operator::NotEqual) {
    throw Error(next.span, "`!=` does not chain",
                "for values that all differ, write `alldifferent([x, y, z])`");
  }
  throw Error(next.span, "comparisons chain only if all rise, all fall or all are `==`",
              "join them with `and`, or put one in parentheses to use it as a value");
}

class Climber {
 public:
  explicit Climber(std::span<Node> run) : run_(run) {}

  // Takes the longest start of the run that has no operator looser than `loosest`.
  Node take(Level loosest) {
    if (++depth_ > kMaxNesting) throw_too_deep(run_[0].span);
    Node left = run_[0].is(Syntax::Operator) ? take_prefixed(loosest) : next();
    while (!run_.empty() && infix_level(run_[0].op) >= loosest) left = take_chain(std::move(left));
    --depth_;
    return left;
  }

 private:
  Node next() {
    Node node = std::move(run_[0]);
    run_ = run_.subspan(1);
    return node;
  }

  static Node joined(Syntax kind, std::vector<Node> parts) {
    const Span span{parts[0].span.source, parts[0].span.begin, parts.back().span.end};
    return make_node(kind, span, std::move(parts));
  }

  Node take_prefixed(Level loosest) {
    const Level level = run_[0].op == Operator::Not ? Level::Not : Level::Sign;
    if (level < loosest) throw Error(run_[0].span, "`not` needs parentheses here", "write `(not ...)`");
    std::vector<Node> parts;
    parts.push_back(next());
    parts.push_back(take(level));
    return joined(Syntax::Prefix, std::move(parts));
  }

  Node take_chain(Node first) {
    const Level level = infix_level(run_[0].op);
    // An exponent may have a sign, and takes any further `**`.
    const Level operands =
        level == Level::Power ? Level::Sign : static_cast<Level>(static_cast<int>(level) + 1);
    std::vector<Node> parts;
    parts.push_back(std::move(first));
    while (!run_.empty() && infix_level(run_[0].op) == level) {
      if (parts.size() > 1) check_chain(parts[parts.size() - 2].op, run_[0]);
      parts.push_back(next());
      parts.push_back(take(operands));
    }
    return joined(kind_at(level), std::move(parts));
  }

  std::span<Node> run_;
  std::size_t depth_ = 0;
};

}  // namespace

Node shape_operation(Node node) { return Climber(node.children).take(Level::Iff); }

}  // namespace btlang
