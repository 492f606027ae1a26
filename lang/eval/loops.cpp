// The loops and comprehensions of Interpreter.
#include <fmt/format.h>

#include <algorithm>

#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"

namespace btlang {
namespace {

// A comprehension that has come this far is worth a look at how long it will be.
constexpr std::size_t kPassesBeforeForecast = std::size_t{1} << 16U;
constexpr std::size_t kShortestRowForForecast = 256;

// Whether the expression uses a name that these targets, or the loops of these clauses, bind.
bool uses_any(const Node& expression, const Node& targets) {
  if (targets.is(Syntax::Filter)) return false;
  if (targets.is(Syntax::Loop)) return uses_any(expression, targets[0]);
  if (!targets.is(Syntax::Name)) {
    return std::ranges::any_of(targets.children,
                               [&](const Node& target) { return uses_any(expression, target); });
  }
  return (expression.is(Syntax::Name) && !expression.global && expression.slot == targets.slot) ||
         std::ranges::any_of(expression.children,
                             [&](const Node& child) { return uses_any(child, targets); });
}

// Whether the clauses are all loops, whose lengths depend neither on each other nor on the `outer` ones.
bool is_box(const Node& clauses, const Node& outer) {
  return std::ranges::all_of(clauses.children, [&](const Node& clause) {
    return clause.is(Syntax::Loop) && !uses_any(clause[1], clauses) && !uses_any(clause[1], outer);
  });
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

// Of the clauses that are being run, if that can be told.
std::optional<Wide> Interpreter::total_passes(const Node& clauses) const {
  if (!is_box(clauses, clauses)) return std::nullopt;
  Wide total = 1;
  for (const CallStack::Loop& loop : stack_.loops().last(clauses.children.size())) {
    check_item_count(total *= loop.passes);
  }
  return total;
}

// These two refuse a comprehension before it fills the memory.
void Interpreter::check_passes(const Node& comprehension, std::size_t done) {
  mark(comprehension);
  if (done == kPassesBeforeForecast)
    check_item_count(total_passes(comprehension.children.back()).value_or(0));
}

void Interpreter::check_rows(const Node& comprehension, const Value& first) {
  const Node& row = comprehension[0];
  const Node& clauses = comprehension[1];
  const bool is_alike = row.is(Syntax::Comprehension) ? is_box(row[1], clauses) : !uses_any(row, clauses);
  mark(comprehension);
  if (is_alike) check_nested_item_count(total_passes(clauses).value_or(0) * first.size());
}

Value Interpreter::evaluate_comprehension(const Node& node) {
  std::vector<Value> items;
  const bool is_one_loop = node[1].children.size() == 1;
  run_clauses(node[1], Filters::Constant, [&](const Value& /*filter*/) {
    if (items.empty() && is_one_loop) items.reserve(stack_.loops().back().passes);
    check_passes(node, items.size());
    check_item_count(items.size() + 1);
    items.push_back(evaluate(node[0]));
    if (items.size() == 1 && items[0].nested_items() >= kShortestRowForForecast) check_rows(node, items[0]);
    return true;
  });
  mark(node);
  return Value::list(std::move(items));
}

}  // namespace btlang
