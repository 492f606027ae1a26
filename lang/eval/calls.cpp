// The calls of Interpreter.
#include <fmt/format.h>

#include <array>

#include "lang/eval/builtin.hpp"
#include "lang/eval/interpreter.hpp"

namespace btlang {
namespace {

bool can_be_undefined(const Value& value) {
  if (!value.is_collection()) return !value.is(Kind::None);
  for (const Value item : value) {
    if (can_be_undefined(item)) return true;
  }
  return false;
}

}  // namespace

Value Interpreter::evaluate_call(const Node& call) {
  const Callable& function = *call.function;
  if (function.builtin != nullptr) return call_builtin(call);
  Traits traits;
  for (const Node& argument : std::span(call.children).subspan(1)) {
    Value value = evaluate(argument);
    mark(call);
    stack_.push_argument(function.is_atomic ? algebra_->without_traits(value, traits) : std::move(value));
  }
  return function.is_atomic ? algebra_->with_traits(call_def(function, call), traits)
                            : call_def(function, call);
}

Value Interpreter::call_library(std::string_view name, std::span<const Value> arguments) {
  for (const Value& argument : arguments) stack_.push_argument(argument);
  return call_def(*program_->library().find(name), *site_);
}

Value Interpreter::call_builtin(const Node& call, bool for_loop) {
  const Builtin& builtin = *call.function->builtin;
  std::array<Value, Builtin::kMostParameters> values;
  std::vector<Value> filters;
  std::size_t count = 0;
  Int total = 0;
  if (builtin.takes_filters() && call[1].is(Syntax::Comprehension)) {
    std::vector<Value> items;
    const bool may_fold = call.children.size() == 2 || !call[2].present();
    run_clauses(call[1][1], Filters::Variable, [&](const Value& filter) {
      Value value = evaluate(call[1][0]);
      if (may_fold && filter.is_constant() && Builtin::folds(builtin.style, value, total)) return true;
      check_item_count(items.size() + 1);
      const Value& item = items.emplace_back(std::move(value));
      if (!filter.is_constant() || !filters.empty()) {
        filters.resize(items.size(), Value::boolean(true));
        filters.back() = filter;
      }
      return !filter.is_constant() || !builtin.is_decided_by(item);
    });
    values[count++] = items.empty() ? Value::positions(0) : Value::list(std::move(items));
  }
  for (; count + 1 < call.children.size() && call[count + 1].present(); ++count)
    values[count] = evaluate(call[count + 1]);
  mark(call);
  return builtin.run({.interpreter = *this,
                      .algebra = *algebra_,
                      .values = std::span(values).first(count),
                      .filters = filters,
                      .folded = total,
                      .for_loop = for_loop});
}

// The arguments are on the stack. `call` is a Call unless the interpreter itself is the caller.
Value Interpreter::call_def(const Callable& function, const Node& call) {
  const Node& def = *function.definition;
  mark(call);
  poll();
  stack_.enter(function, call);
  for (std::uint32_t slot = 0; call.function == &function && slot < function.parameters.size(); ++slot) {
    if (!call[slot + 1].present()) bind(def[1][slot][0], evaluate(def[1][slot][1]));
  }
  std::optional<Value> result;
  for (const Node& statement : def[2].children) {
    if (statement.is(Syntax::Return)) {
      result = evaluate(statement[0]);
    } else {
      execute(statement);
    }
  }
  const std::vector<Value> constraints = std::move(stack_.top().constraints);
  const bool declares_aux = stack_.top().declares_aux;
  stack_.leave();
  mark(call);
  if (result && constraints.empty() && !declares_aux) return std::move(*result);
  Traits traits{.variable = declares_aux, .helped = declares_aux};
  algebra_->require(algebra_->condition(algebra_->all_of(constraints), traits), traits);
  if (result && traits.defined != Terms::kTrue && !can_be_undefined(*result)) {
    throw Error(
        fmt::format("this call returns {}, which leaves no value to be undefined where its constraints fail",
                    brief(*result)),
        "state the constraints in a function of their own, without `return`");
  }
  return algebra_->with_traits(result.value_or(Value::boolean(true)), traits);
}

}  // namespace btlang
