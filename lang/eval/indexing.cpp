// The indexing of Interpreter, and its `in`.
#include <algorithm>

#include "lang/eval/interpreter.hpp"

namespace btlang {
namespace {

bool has_position(const Value& list, const Value& key) {
  return key.is_integer() && list.is(Kind::List) && key.as_integer() >= 0 &&
         std::cmp_less(key.as_integer(), list.size());
}

bool is_slice(const Node& key) { return key.is(Syntax::Slice); }

}  // namespace

void Interpreter::evaluate_keys(std::span<const Node> nodes, std::vector<Subscript>& keys) {
  keys.reserve(keys.size() + nodes.size());
  for (const Node& key : nodes) {
    keys.push_back(key.is(Syntax::Slice) ? Subscript{evaluate(key[0]), evaluate(key[1])}
                                         : Subscript{evaluate(key)});
  }
}

// Constant keys that are there need nothing of the Selector.
Value Interpreter::select(Value collection, const Node& index) {
  for (auto rest = std::span(index.children).subspan(1); !rest.empty(); rest = rest.subspan(1)) {
    if (rest[0].is(Syntax::Slice)) return select_rest(collection, {}, rest, index);
    Value key = evaluate(rest[0]);
    if (has_position(collection, key)) {
      collection = collection.at(static_cast<std::size_t>(key.as_integer()));
      continue;
    }
    auto found = Selector::find(collection, key);
    if (!found && rest.size() > 1 && !key.is_collection() &&
        Selector::tuple_length(collection) == rest.size() && std::ranges::none_of(rest, is_slice)) {
      key = evaluate_tuple(std::move(key), rest.subspan(1));
      rest = rest.last(1);
      found = Selector::find(collection, key);
    }
    if (!found) return select_rest(collection, {{std::move(key)}}, rest.subspan(1), index);
    collection = std::move(*found);
  }
  return collection;
}

Value Interpreter::select_rest(const Value& part, std::vector<Subscript> keys, std::span<const Node> rest,
                               const Node& index) {
  evaluate_keys(rest, keys);
  mark(index);
  return selector_->select(part, std::move(keys));
}

// Where variables choose the `other` value, the comparison is made with each that they may choose. So those
// need not be of one kind or length.
Value Interpreter::compare_with_each(const Node& comparison, const Value& item, const Node& other) {
  const auto holds = [&](const Value& candidate) {
    mark(comparison);
    return algebra_->compare(comparison[1].op, item, candidate);
  };
  if (!other.is(Syntax::Index) || std::ranges::any_of(other.children, is_slice))
    return holds(evaluate(other));
  const Value options = evaluate(other[0]);
  std::vector<Subscript> keys;
  evaluate_keys(std::span(other.children).subspan(1), keys);
  mark(other);
  Value found = selector_->select(options, std::move(keys), std::cref(holds));
  return found.is(Kind::Bool) ? found : algebra_->all_of({&found, 1});
}

// Two kinds of collection exist only here: a range with variable ends, and one of several unequal lists.
Value Interpreter::evaluate_membership(const Node& node) {
  const Operator op = node[1].op;
  const Value item = evaluate(node[0]);
  const Node& collection = node[2];
  if (!collection.is(Syntax::Range)) return compare_with_each(node, item, collection);
  const Value first = evaluate(collection[0]);
  Value last = evaluate(collection[2]);
  mark(node);
  if (collection[1].op == Operator::UpTo) last = algebra_->apply(Operator::Subtract, last, Value::integer(1));
  Traits traits;
  const Term inside = algebra_->between(item, first, last, traits);
  return algebra_->make_condition(op == Operator::In ? inside : algebra_->builder().negation(inside), traits);
}

}  // namespace btlang
