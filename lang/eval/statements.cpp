// The statements of Interpreter.
#include <fmt/format.h>

#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {

void Interpreter::execute(const Node& statement) {
  mark(statement);
  note_running(statement);
  poll();
  switch (statement.kind) {
    case Syntax::Block:
      for (const Node& inner : statement.children) execute(inner);
      return;
    case Syntax::Param:
      for (const Node& declaration : statement.children) declare_param(declaration);
      return;
    case Syntax::Var:
    case Syntax::Aux:
    case Syntax::State:
      for (const Node& declaration : statement.children) declare_variables(statement, declaration);
      return;
    case Syntax::For:
      run_clauses({&statement[0], 1}, Filters::Constant, {}, [&](const Value& /*filter*/) {
        execute(statement[1]);
        return true;
      });
      return;
    case Syntax::Let: return bind(statement[0], evaluate(statement[1]));
    case Syntax::Given: return execute_given(statement);
    case Syntax::Constraint: return execute_constraint(statement);
    case Syntax::Prefer: return execute_prefer(statement);
    case Syntax::If: return execute_if(statement.children);
    case Syntax::Assert: return execute_assert(statement);
    case Syntax::Move: return states_.move(statement);
    case Syntax::Assign: return states_.assign(statement);
    case Syntax::Target: return states_.target(statement);
    default: return;  // The resolver has done all that a Def needs.
  }
}

void Interpreter::execute_if(std::span<const Node> branches) {
  const Value outer = guard();
  for (; !branches.empty(); branches = branches.subspan(2)) {
    const Value condition = branches[0].present() ? evaluate_condition(branches[0]) : Value::boolean(true);
    if (condition.is(Kind::Bool)) {
      if (!condition.as_bool()) continue;
      execute(branches[1]);
      break;
    }
    Value otherwise = algebra_->connect(Operator::And, guard(), algebra_->negation(condition));
    stack_.top().guard = algebra_->connect(Operator::And, guard(), condition);
    execute(branches[1]);
    stack_.top().guard = std::move(otherwise);
  }
  stack_.top().guard = outer;
}

// The condition of a `constraint` or a `prefer`, which holds wherever a filter or an `if` leaves it out.
Value Interpreter::guarded_condition(const Node& statement, const Value& filter) {
  Value condition = evaluate_condition(statement[1]);
  if (filter.is_constant() && guard().is_constant()) return condition;
  return algebra_->connect(Operator::Implies, algebra_->connect(Operator::And, guard(), filter), condition);
}

OriginId Interpreter::origin(const Node& statement, std::string_view label) {
  loop_values_.clear();
  stack_.append_loop_values(loop_values_, 0, name_symbol_);
  return writer_.add_origin(statement, label, loop_values_);
}

OriginId Interpreter::labelled_origin(const Node& statement, const Node* label) {
  if (label == nullptr || !label->present()) return origin(statement, "");
  return origin(statement, evaluate(*label).as_string());
}

void Interpreter::require(const Value& condition, const Node& statement, const Node* label) {
  if (stack_.in_call()) return stack_.top().constraints.push_back(condition);
  Traits traits;
  const Term term = definitions_.expanded_inside(algebra_->condition(condition, traits));
  if (term != Terms::kTrue) writer_.add_constraint(term, labelled_origin(statement, label));
}

void Interpreter::execute_constraint(const Node& statement) {
  run_clauses(statement[2], Filters::Variable, [&](const Value& filter) {
    require(guarded_condition(statement, filter), statement, &statement[0]);
    return true;
  });
}

void Interpreter::execute_prefer(const Node& statement) {
  run_clauses(statement[3], Filters::Variable, [&](const Value& filter) {
    Traits traits;
    const Term granted = settled(algebra_->condition(guarded_condition(statement, filter), traits));
    const Value weight = statement[2].present() ? evaluate(statement[2]) : Value::integer(1);
    mark(statement[2].present() ? statement[2] : statement);
    if (need_number(weight, "a weight").as_number() < Number()) {
      throw Error(fmt::format("a weight must be 0 or more, but this is {}", brief(weight)),
                  "to wish against something, write `prefer not ...`");
    }
    if (granted == Terms::kTrue) return true;
    const Value broken = algebra_->make_number({algebra_->builder().negation(granted)}, {.variable = true});
    penalties_.push_back(algebra_->apply(Operator::Multiply, weight, broken));
    check_item_count(penalties_.size());
    model().wishes.push_back({granted, labelled_origin(statement, &statement[0])});
    return true;
  });
}

void Interpreter::execute_assert(const Node& statement) {
  run_clauses(statement[2], Filters::Constant, [&](const Value& /*filter*/) {
    const Value holds = evaluate_condition(statement[0]);
    if (!holds.is_constant()) {
      throw Error("`assert` checks constants, but this depends on variables",
                  "a rule about variables is a `constraint`");
    }
    if (holds.as_bool()) return true;
    const Value message =
        statement[1].present() ? evaluate(statement[1]) : Value::string("this assertion fails");
    mark(statement[0]);
    throw Error(to_text(message));
  });
}

void Interpreter::execute_goal() {
  const Node* goal = program_->goal_statement();
  if (goal != nullptr) {
    mark(*goal);
    note_running(*goal);
  }
  if (program_->has_state()) {
    states_.finish(goal);
    objective_denominators_ = {states_.measure_denominator()};
    return;
  }
  Value& penalty = globals_[static_cast<std::size_t>(AnswerName::Penalty)];
  penalty = algebra_->sum(std::exchange(penalties_, {}));
  if (program_->goal() != StatedGoal::Optimise) return;
  const Value objective = goal == nullptr ? penalty : evaluate((*goal)[1]);
  if (goal != nullptr) mark((*goal)[1]);
  model().maximize = goal != nullptr && (*goal)[0].name() == "maximize";
  has_ranked_objective_ = objective.is(Kind::List);
  if (has_ranked_objective_ && objective.size() == 0) throw Error("this list of objectives is empty");
  Traits traits;
  for (const Value& part : has_ranked_objective_ ? items_of(objective) : std::vector{objective}) {
    const Scaled number = algebra_->number(part, traits);
    model().objectives.push_back(settled(number.term));
    objective_denominators_.push_back(number.denominator);
  }
  if (goal != nullptr) require(algebra_->make_condition(Terms::kTrue, traits), *goal);
}

}  // namespace btlang
