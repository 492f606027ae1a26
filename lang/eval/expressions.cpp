// The expressions of Interpreter.
#include <fmt/format.h>

#include "lang/eval/checks.hpp"
#include "lang/eval/integers.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/formatting.hpp"

namespace btlang {
namespace {

bool is_constantly(const Value& condition, bool truth) {
  return condition.is(Kind::Bool) && condition.as_bool() == truth;
}

// Whether it is written as `none` or `[]`.
bool is_nothing(const Node& node) {
  return node.is(Syntax::Literal) ? node.value.is(Kind::None)
                                  : node.is(Syntax::List) && node.children.empty();
}

class MapBuilder {
 public:
  void add(const Value& key, Value value) {
    const std::size_t position = keys_.add(need_key(key));
    if (position == values_.size()) {
      check_item_count(keys_.size());
      values_.push_back(std::move(value));
    } else if (!same(values_[position], value)) {
      throw Error(fmt::format("the key {} has two values, {} and {}", brief(key), brief(values_[position]),
                              brief(value)));
    }
  }

  Value finish() && { return Value::map(std::move(keys_).list(), Value::list(std::move(values_))); }

 private:
  static bool same(const Value& first, const Value& second) {
    if (!first.is(Kind::Symbol) || !second.is(Kind::Symbol)) return first == second;
    const Symbol left = first.as_symbol();
    const Symbol right = second.as_symbol();
    return left.term == right.term && left.coding == right.coding &&
           left.traits.defined == right.traits.defined;
  }

  DistinctValues keys_;
  std::vector<Value> values_;
};

}  // namespace

Value Interpreter::evaluate_other(const Node& expression) {
  switch (expression.kind) {
    case Syntax::Name: return global_value(expression);
    case Syntax::Format: return evaluate_format(expression);
    case Syntax::List: return evaluate_list(expression);
    case Syntax::Map:
    case Syntax::MapComprehension: return evaluate_map(expression);
    case Syntax::Comprehension: return evaluate_comprehension(expression);
    case Syntax::Prefix: return evaluate_prefix(expression);
    case Syntax::Arithmetic: return evaluate_arithmetic(expression);
    case Syntax::Comparison: return evaluate_comparison(expression);
    case Syntax::Range: return evaluate_range(expression);
    case Syntax::Logic: return evaluate_logic(expression);
    case Syntax::Conditional: return evaluate_conditional(expression);
    case Syntax::Call: return evaluate_call(expression);
    case Syntax::Index: return select(evaluate(expression[0]), expression);
    default: return {};  // It is Absent.
  }
}

const Value& Interpreter::global_value(const Node& name) {
  const Value& value = globals_[name.slot];
  if (!solution_ || value.is_constant()) return value;
  mark(name);
  return solution_->concrete(name.slot, value);
}

Value Interpreter::evaluate_condition(const Node& expression) {
  Value value = evaluate(expression);
  mark(expression);
  if (has_type(value, Coding::Type::Bool) && !is_typeless(value)) return value;
  if (expression.is(Syntax::Call) && expression.function->in_library &&
      expression.function->name == "routes") {
    throw_wrong_kind(
        "a condition", value,
        "`routes` gives a plan: name it with `let`, and use it, as in `vehicles_used(plan) <= 3`");
  }
  Traits traits;
  const Term term = algebra_->condition(value, traits);
  return algebra_->make_condition(term, traits);
}

Value Interpreter::evaluate_format(const Node& node) {
  std::string text;
  for (const Node& piece : node.children) {
    if (piece.is(Syntax::Literal)) {
      text += piece.value.as_string();
      continue;
    }
    const Value value = evaluate(piece[0]);
    const Value format = evaluate(piece[1]);
    mark(piece);
    if (format.is(Kind::None)) {
      append_text(text, printable(value));
    } else {
      text += formatted(printable(value), format.as_string());
    }
    check_text_size(text.size());
  }
  return Value::string(text);
}

Value Interpreter::evaluate_tuple(Value first, std::span<const Node> rest) {
  if (rest.size() == 1) return Value::pair(std::move(first), evaluate(rest[0]));
  std::vector<Value> items;
  items.reserve(rest.size() + 1);
  items.push_back(std::move(first));
  for (const Node& item : rest) items.push_back(evaluate(item));
  return Value::list(std::move(items));
}

Value Interpreter::evaluate_list(const Node& node) {
  if (!node.value.is(Kind::None)) return node.value;
  mark(node);
  return evaluate_tuple(evaluate(node[0]), std::span(node.children).subspan(1));
}

Value Interpreter::evaluate_map(const Node& node) {
  if (!node.value.is(Kind::None)) {
    std::vector<Value> values;
    values.reserve(node.value.size());
    for (std::size_t at = 1; at < node.children.size(); at += 2) values.push_back(evaluate(node[at]));
    mark(node);
    return Value::map(node.value, Value::list(std::move(values)));
  }
  MapBuilder map;
  const auto add = [&](const Node& key_node, const Node& value_node) {
    const Value key = evaluate(key_node);
    Value value = evaluate(value_node);
    mark(key_node);
    map.add(key, std::move(value));
    return true;
  };
  if (node.is(Syntax::MapComprehension)) {
    std::size_t passes = 0;
    run_clauses(node[2], Filters::Constant, [&](const Value& /*filter*/) {
      check_passes(node, passes++);
      return add(node[0], node[1]);
    });
  } else {
    for (std::size_t at = 0; at < node.children.size(); at += 2) add(node[at], node[at + 1]);
  }
  return std::move(map).finish();
}

Value Interpreter::evaluate_prefix(const Node& node) {
  const Operator op = node[0].op;
  const Value operand = op == Operator::Not ? evaluate_condition(node[1]) : evaluate(node[1]);
  mark(node);
  if (op == Operator::Not) return algebra_->negation(operand);
  return op == Operator::Subtract ? algebra_->negative(operand) : algebra_->sum({&operand, 1});
}

Value Interpreter::evaluate_arithmetic(const Node& node) {
  Value result = evaluate(node[0]);
  for (std::size_t at = 1; at < node.children.size(); at += 2) {
    const Operator op = node[at].op;
    if (result.is(Kind::Symbol) && at + 2 < node.children.size() &&
        (op == Operator::Add || op == Operator::Subtract)) {
      return evaluate_long_sum(std::move(result), node, at);
    }
    const Value operand = evaluate(node[at + 1]);
    const auto whole = result.is_integer() && operand.is_integer()
                           ? apply_to_integers(op, result.as_integer(), operand.as_integer())
                           : std::nullopt;
    mark(node);
    result = whole ? Value::integer(*whole) : algebra_->apply(op, result, operand);
  }
  return result;
}

// One term for `first` and the node's operands after the operator at `next`, and none for their running
// totals.
Value Interpreter::evaluate_long_sum(Value first, const Node& node, std::size_t next) {
  std::vector<Value> added;
  std::vector<Value> subtracted;
  added.reserve((node.children.size() / 2) + 1);
  added.push_back(std::move(first));
  for (std::size_t at = next; at < node.children.size(); at += 2) {
    (node[at].op == Operator::Add ? added : subtracted).push_back(evaluate(node[at + 1]));
  }
  mark(node);
  return algebra_->difference(added, subtracted);
}

Value Interpreter::evaluate_comparison(const Node& node) {
  if (node[1].op == Operator::In || node[1].op == Operator::NotIn) return evaluate_membership(node);
  if (node.children.size() == 3 && (node[1].op == Operator::Equal || node[1].op == Operator::NotEqual)) {
    if (is_nothing(node[2])) return compare_with_each(node, node[2].value, node[0]);
    if (is_nothing(node[0])) return compare_with_each(node, node[0].value, node[2]);
  }
  Value left = evaluate(node[0]);
  Value result = Value::boolean(true);
  for (std::size_t at = 1; at < node.children.size(); at += 2) {
    Value right = evaluate(node[at + 1]);
    if (left.is_integer() && right.is_integer() && result.is(Kind::Bool)) {
      const bool holds = compare_integers(node[at].op, left.as_integer(), right.as_integer());
      if (!holds || at + 2 == node.children.size()) return Value::boolean(holds);
      left = std::move(right);
      continue;
    }
    mark(node);
    const Value link = algebra_->compare(node[at].op, left, right);
    result = result.is(Kind::Bool) ? link : algebra_->connect(Operator::And, result, link);
    if (is_constantly(link, false)) break;
    left = std::move(right);
  }
  return result;
}

Value Interpreter::evaluate_range(const Node& node) {
  const auto end = [&](const Node& part) {
    const Value value = evaluate(part);
    mark(part);
    return value.is_integer() ? value.as_integer() : need_end(value, "the end of a range");
  };
  const Int first = end(node[0]);
  return make_range(first, Wide{end(node[2])} + (node[1].op == Operator::Through ? 1 : 0));
}

// `a => b => c` is taken as `not a or not b or c`.
Value Interpreter::evaluate_logic(const Node& node) {
  const auto operand = [&](std::size_t at) {
    const Value value = evaluate_condition(node[at]);
    const bool is_premise = at + 1 < node.children.size() && node[at + 1].op == Operator::Implies;
    return is_premise ? algebra_->negation(value) : value;
  };
  Value result = operand(0);
  Value latest = result;  // What may decide the rest.
  for (std::size_t at = 1; at < node.children.size(); at += 2) {
    const Operator op = node[at].op == Operator::Implies ? Operator::Or : node[at].op;
    const bool may_skip = op == Operator::And || op == Operator::Or;
    if (may_skip && is_constantly(latest, op == Operator::Or)) continue;
    latest = operand(at + 1);
    mark(node);
    result = may_skip && result.is(Kind::Bool) ? latest : algebra_->connect(op, result, latest);
    if (!may_skip) latest = result;
  }
  return result;
}

Value Interpreter::evaluate_conditional(const Node& node) {
  const Value condition = evaluate_condition(node[1]);
  if (condition.is(Kind::Bool)) return evaluate(node[condition.as_bool() ? 0 : 2]);
  const Value then = evaluate(node[0]);
  const Value otherwise = evaluate(node[2]);
  mark(node);
  return algebra_->choose(condition, then, otherwise);
}

}  // namespace btlang
