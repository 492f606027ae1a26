#include "lang/eval/definitions.hpp"

#include <algorithm>
#include <unordered_set>

#include "lang/eval/interpreter.hpp"

namespace btlang {
namespace {

Value symbols(std::span<const Term> terms, Coding::Type type = Coding::Type::Number) {
  std::vector<Value> items;
  items.reserve(terms.size());
  for (const Term term : terms) items.push_back(Value::symbol({term, {.type = type}, {.variable = true}}));
  return Value::list(std::move(items));
}

Value integers(std::span<const Int> numbers) {
  std::vector<Value> items;
  items.reserve(numbers.size());
  for (const Int number : numbers) items.push_back(Value::integer(number));
  return Value::list(std::move(items));
}

Value edges(std::span<const Int> ends) {
  std::vector<Value> items;
  for (std::size_t at = 0; at < ends.size(); at += 2) items.push_back(integers(ends.subspan(at, 2)));
  return Value::list(std::move(items));
}

Value transitions(const ConstantTable& rows) {
  std::vector<Value> keys;
  std::vector<Value> states;
  for (std::size_t at = 0; at < rows.size(); at += 3) {
    keys.push_back(Value::pair(Value::integer(rows[at]), Value::integer(rows[at + 1])));
    states.push_back(Value::integer(rows[at + 2]));
  }
  return Value::map(Value::list(std::move(keys)), Value::list(std::move(states)));
}

// The arguments of the def that defines a global constraint.
std::vector<Value> defining_arguments(const Terms& terms, Term global) {
  const Operation& layout = operation(terms.op(global));
  const auto operands = terms.operands(global);
  const auto numbers = terms.numbers(global);
  const auto type = layout.reads_conditions ? Coding::Type::Bool : Coding::Type::Number;
  std::vector<Value> arguments;
  for (std::size_t list = 0; list < layout.lists; ++list)
    arguments.push_back(symbols(layout.list(operands, list), type));
  for (const Term& single : operands.last(layout.singles)) arguments.push_back(symbols({&single, 1}).at(0));
  switch (layout.numbers) {
    case Operation::Numbers::None: break;
    case Operation::Numbers::Values:
    case Operation::Numbers::Weights: arguments.push_back(integers(numbers)); break;
    case Operation::Numbers::Edges: arguments.push_back(edges(numbers)); break;
    case Operation::Numbers::Table: arguments.push_back(integers(terms.table(numbers).values())); break;
    case Operation::Numbers::Automaton:
      arguments.insert(arguments.end(), {transitions(terms.table(numbers)), Value::integer(numbers[1]),
                                         integers(numbers.subspan(2))});
  }
  return arguments;
}

}  // namespace

// Operands come before their users, so one pass finds the terms that hold a global constraint.
bool Definitions::holds_global(Term term) {
  const Algebra& algebra = interpreter_->algebra();
  if (term < algebra.first_global()) return false;
  holds_global_.resize(std::max<std::size_t>(holds_global_.size(), algebra.first_global().id));
  while (holds_global_.size() <= term.id) {
    poll_stop_at(holds_global_.size());
    const Term next{static_cast<std::uint32_t>(holds_global_.size())};
    holds_global_.push_back(is_global(algebra.terms().op(next)) ||
                            std::ranges::any_of(algebra.terms().operands(next), [&](Term operand) -> bool {
                              return holds_global_[operand.id];
                            }));
  }
  return holds_global_[term.id];
}

bool Definitions::is_done(Term term) { return !holds_global(term) || results_.contains(term.id); }

Term Definitions::result(Term term) { return holds_global(term) ? results_.at(term.id) : term; }

Term Definitions::expanded(Term term) {
  if (is_done(term)) return result(term);
  const Terms& terms = interpreter_->algebra().terms();
  for (std::vector<Term> open{term}; !open.empty();) {
    const Term next = open.back();
    poll_stop();
    const std::size_t waiting = open.size();
    if (!is_done(next)) {
      for (const Term operand : terms.operands(next)) {
        if (!is_done(operand)) open.push_back(operand);
      }
      if (open.size() > waiting) continue;
      Term changed = with_expanded_operands(next);
      if (is_global(terms.op(changed))) changed = expanded(definition_of(changed));
      results_[next.id] = changed;
    }
    open.pop_back();
  }
  return result(term);
}

Term Definitions::with_expanded_operands(Term term) {
  Algebra& algebra = interpreter_->algebra();
  std::vector<Term> operands(algebra.terms().operands(term).begin(), algebra.terms().operands(term).end());
  bool changed = false;
  for (Term& operand : operands) {
    const Term replacement = expanded(operand);
    changed = changed || replacement != operand;
    operand = replacement;
  }
  return changed ? algebra.builder().with_operands(term, operands) : term;
}

Term Definitions::definition_of(Term global) {
  Algebra& algebra = interpreter_->algebra();
  const std::string name = std::string("_").append(operation(algebra.terms().op(global)).name);
  const std::vector<Value> arguments = defining_arguments(algebra.terms(), global);
  Traits traits;
  return algebra.condition(interpreter_->call_library(name, arguments), traits);
}

Term Definitions::expanded_inside(Term condition) {
  Algebra& algebra = interpreter_->algebra();
  if (!holds_global(condition)) return condition;
  const auto conjunct = [&](Term term) {
    return is_global(algebra.terms().op(term)) ? with_expanded_operands(term) : expanded(term);
  };
  if (algebra.terms().op(condition) != Op::And) return conjunct(condition);
  std::vector<Term> conjuncts;
  std::unordered_set<std::uint32_t> opened;
  for (std::vector<Term> open{condition}; !open.empty();) {
    const Term next = open.back();
    open.pop_back();
    if (algebra.terms().op(next) != Op::And) {
      conjuncts.push_back(conjunct(next));
    } else if (opened.insert(next.id).second) {
      open.insert(open.end(), algebra.terms().operands(next).begin(), algebra.terms().operands(next).end());
    }
  }
  return algebra.builder().all_of(conjuncts);
}

}  // namespace btlang
