// The loops and comprehensions of Interpreter.
#include <fmt/core.h>

#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"

namespace btlang {

void Interpreter::bind(const Node& targets, Value value) {
  if (targets.is(Syntax::Name)) {
    (targets.global ? globals_[targets.slot] : stack_.local(targets.slot)) = std::move(value);
    return;
  }
  const std::size_t count = targets.children.size();
  if ((!value.is(Kind::List) && !value.is(Kind::String)) || value.size() != count) {
    mark(targets);
    throw Error(fmt::format("cannot unpack {} into {} names", brief(value), count),
                value.is_collection()
                    ? ""
                    : "for positions and items together, loop over `enumerate(xs)` or `items(m)`");
  }
  for (std::size_t at = 0; at < count; ++at) bind(targets[at], value.at(at));
}

void Interpreter::run_clauses(const Node& clauses, Filters filters, const Pass& pass) {
  run_clauses(clauses.children, filters, Value::boolean(true), pass);
}

bool Interpreter::run_clauses(std::span<const Node> clauses, Filters filters, const Value& filter,
                              const Pass& pass) {
  if (clauses.empty()) return pass(filter);
  const Node& clause = clauses[0];
  if (clause.is(Syntax::Filter)) {
    const Value condition = evaluate_condition(clause[0]);
    if (condition.is(Kind::Bool))
      return !condition.as_bool() || run_clauses(clauses.subspan(1), filters, filter, pass);
    if (filters == Filters::Constant) {
      throw Error(
          "this filter depends on variables, which works only in `sum`, `count`, `all`, `any`, `constraint` "
          "and `prefer`",
          "keep every item and choose its value instead: `a if condition else b`");
    }
    return run_clauses(clauses.subspan(1), filters, algebra_->connect(Operator::And, filter, condition),
                       pass);
  }
  const Value collection = evaluate(clause[1]);
  mark(clause[1]);
  const std::size_t size = need_sequence(collection).size();
  check_item_count(size);
  bool goes_on = true;
  for (std::size_t at = 0; at < size && goes_on; ++at) {
    mark(clause);
    poll();
    bind(clause[0], collection.at(at));
    stack_.enter_loop(clause[0]);
    goes_on = run_clauses(clauses.subspan(1), filters, filter, pass);
    stack_.leave_loop();
  }
  return goes_on;
}

Value Interpreter::evaluate_comprehension(const Node& node) {
  std::vector<Value> items;
  run_clauses(node[1], Filters::Constant, [&](const Value& /*filter*/) {
    check_item_count(items.size() + 1);
    items.push_back(evaluate(node[0]));
    return true;
  });
  mark(node);
  return Value::list(std::move(items));
}

}  // namespace btlang
