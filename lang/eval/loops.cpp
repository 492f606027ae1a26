// The loops and comprehensions of Interpreter.
#include <fmt/core.h>

#include <algorithm>

#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"

namespace btlang {
namespace {

// A comprehension that has come this far is worth a look at how long it will be.
constexpr std::size_t kPassesBeforeForecast = std::size_t{1} << 16U;

bool uses_any(const Node& expression, const Node& targets) {
  if (!targets.is(Syntax::Name)) {
    return std::ranges::any_of(targets.children,
                               [&](const Node& target) { return uses_any(expression, target); });
  }
  return (expression.is(Syntax::Name) && !expression.global && expression.slot == targets.slot) ||
         std::ranges::any_of(expression.children,
                             [&](const Node& child) { return uses_any(child, targets); });
}

}  // namespace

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
          "keep every item and choose its value instead, `a if condition else b`; for how many, write "
          "`count(...)`");
    }
    return run_clauses(clauses.subspan(1), filters, algebra_->connect(Operator::And, filter, condition),
                       pass);
  }
  return run_loop(clauses, filters, filter, pass);
}

bool Interpreter::run_loop(std::span<const Node> clauses, Filters filters, const Value& filter,
                           const Pass& pass) {
  const Node& clause = clauses[0];
  const bool is_builtin = clause[1].is(Syntax::Call) && clause[1].function->builtin != nullptr;
  const Value collection = is_builtin ? call_builtin(clause[1], true) : evaluate(clause[1]);
  mark(clause[1]);
  const std::size_t size = need_sequence(collection).size();
  check_item_count(size);
  bool goes_on = true;
  for (std::size_t at = 0; at < size && goes_on; ++at) {
    mark(clause);
    poll();
    bind(clause[0], collection.at(at));
    stack_.enter_loop(clause[0], size);
    goes_on = clauses.size() == 1 ? pass(filter) : run_clauses(clauses.subspan(1), filters, filter, pass);
    stack_.leave_loop();
  }
  return goes_on;
}

// Loops that have no filter and do not depend on each other are refused before they fill the memory.
void Interpreter::check_passes(const Node& comprehension, std::size_t done) {
  mark(comprehension);
  if (done != kPassesBeforeForecast) return;
  const std::span loops = comprehension.children.back().children;
  for (std::size_t inner = 0; inner < loops.size(); ++inner) {
    const auto feeds_inner = [&](const Node& outer) { return uses_any(loops[inner][1], outer[0]); };
    if (loops[inner].is(Syntax::Filter) || std::ranges::any_of(loops.first(inner), feeds_inner)) return;
  }
  Wide size = 1;
  for (const CallStack::Loop& loop : stack_.loops().last(loops.size())) check_item_count(size *= loop.passes);
}

Value Interpreter::evaluate_comprehension(const Node& node) {
  std::vector<Value> items;
  const bool is_one_loop = node[1].children.size() == 1;
  run_clauses(node[1], Filters::Constant, [&](const Value& /*filter*/) {
    if (items.empty() && is_one_loop) items.reserve(stack_.loops().back().passes);
    check_passes(node, items.size());
    check_item_count(items.size() + 1);
    items.push_back(evaluate(node[0]));
    return true;
  });
  mark(node);
  return Value::list(std::move(items));
}

}  // namespace btlang
