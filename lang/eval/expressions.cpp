// The expressions of Interpreter.
#include <fmt/core.h>

#include <algorithm>

#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/formatting.hpp"

namespace btlang {
namespace {

bool is_constantly(const Value& condition, bool truth) {
  return condition.is(Kind::Bool) && condition.as_bool() == truth;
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

  Value finish() && { return Value::map(keys_.list(), Value::list(std::move(values_))); }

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

Value Interpreter::evaluate(const Node& expression) {
  switch (expression.kind) {
    case Syntax::Name: return value_of(expression);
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
    case Syntax::Index: return evaluate_index(expression);
    default: return expression.value;  // A Literal, or none for what is Absent.
  }
}

const Value& Interpreter::value_of(const Node& name) {
  if (!name.global) return stack_.local(name.slot);
  const Value& value = globals_[name.slot];
  return solution_ && !value.is_constant() ? solution_->concrete(name.slot, value) : value;
}

Value Interpreter::evaluate_condition(const Node& expression) {
  Value value = evaluate(expression);
  mark(expression);
  if (value.is(Kind::Bool)) return value;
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
    text += formatted(printable(value), format.is(Kind::None) ? "" : format.as_string());
    check_text_size(text.size());
  }
  return Value::string(text);
}

Value Interpreter::evaluate_list(const Node& node) {
  if (node.children.size() == 2) {
    Value first = evaluate(node[0]);
    return Value::pair(std::move(first), evaluate(node[1]));
  }
  std::vector<Value> items;
  items.reserve(node.children.size());
  for (const Node& item : node.children) items.push_back(evaluate(item));
  mark(node);
  return Value::list(std::move(items));
}

Value Interpreter::evaluate_map(const Node& node) {
  MapBuilder map;
  const auto add = [&](const Node& key_node, const Node& value_node) {
    const Value key = evaluate(key_node);
    Value value = evaluate(value_node);
    mark(key_node);
    map.add(key, std::move(value));
    return true;
  };
  if (node.is(Syntax::MapComprehension)) {
    run_clauses(node[2], Filters::Constant, [&](const Value& /*filter*/) { return add(node[0], node[1]); });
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
    const Value operand = evaluate(node[at + 1]);
    mark(node);
    result = algebra_->apply(node[at].op, result, operand);
  }
  return result;
}

Value Interpreter::evaluate_comparison(const Node& node) {
  if (node[1].op == Operator::In || node[1].op == Operator::NotIn) return evaluate_membership(node);
  Value left = evaluate(node[0]);
  Value result;
  for (std::size_t at = 1; at < node.children.size(); at += 2) {
    Value right = evaluate(node[at + 1]);
    mark(node);
    const Value link = algebra_->compare(node[at].op, left, right);
    result = at == 1 ? link : algebra_->connect(Operator::And, result, link);
    if (is_constantly(link, false)) break;
    left = std::move(right);
  }
  return result;
}

// Two kinds of collection exist only here: a range with variable ends, and one of several unequal lists.
Value Interpreter::evaluate_membership(const Node& node) {
  const Operator op = node[1].op;
  const Value item = evaluate(node[0]);
  const Node& collection = node[2];
  const auto is_slice = [](const Node& key) { return key.is(Syntax::Slice); };
  const auto holds = [&](const Value& candidates) {
    mark(node);
    return algebra_->compare(op, item, candidates);
  };
  if (collection.is(Syntax::Index) && std::ranges::none_of(collection.children, is_slice)) {
    const Value options = evaluate(collection[0]);
    const std::vector<Subscript> keys = evaluate_keys(std::span(collection.children).subspan(1));
    mark(collection);
    const Value found = selector_->select(options, keys, holds);
    return algebra_->all_of({&found, 1});
  }
  if (!collection.is(Syntax::Range)) return holds(evaluate(collection));
  const Value first = evaluate(collection[0]);
  Value last = evaluate(collection[2]);
  mark(node);
  if (collection[1].op == Operator::UpTo) last = algebra_->apply(Operator::Subtract, last, Value::integer(1));
  Traits traits;
  const Term inside = algebra_->between(item, first, last, traits);
  return algebra_->make_condition(op == Operator::In ? inside : algebra_->builder().negation(inside), traits);
}

Value Interpreter::evaluate_range(const Node& node) {
  const auto end = [&](const Node& part) {
    const Value value = evaluate(part);
    mark(part);
    return need_integer(value, "the end of a range");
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

std::vector<Subscript> Interpreter::evaluate_keys(std::span<const Node> nodes) {
  std::vector<Subscript> keys;
  keys.reserve(nodes.size());
  for (const Node& key : nodes) {
    keys.push_back(key.is(Syntax::Slice) ? Subscript{evaluate(key[0]), evaluate(key[1])}
                                         : Subscript{evaluate(key)});
  }
  return keys;
}

Value Interpreter::evaluate_index(const Node& node) { return select(evaluate(node[0]), node); }

Value Interpreter::select(const Value& collection, const Node& index) {
  Value part = collection;
  auto rest = std::span(index.children).subspan(1);
  std::vector<Subscript> keys;
  // Constant keys that are there need nothing more.
  for (; !rest.empty() && keys.empty() && !rest[0].is(Syntax::Slice); rest = rest.subspan(1)) {
    Value key = evaluate(rest[0]);
    if (auto found = Selector::find(part, key)) {
      part = std::move(*found);
    } else {
      keys.push_back({std::move(key)});
    }
  }
  if (rest.empty() && keys.empty()) return part;
  std::ranges::move(evaluate_keys(rest), std::back_inserter(keys));
  mark(index);
  return selector_->select(part, keys);
}

}  // namespace btlang
