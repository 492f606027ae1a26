#include "tests/runtime/random_model.hpp"

#include <fmt/ranges.h>

#include <cstdlib>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/solution_checker.hpp"

namespace btlang {

RandomModel::RandomModel(std::uint64_t seed) : random_(seed) {}

Domain RandomModel::domain() {
  if (one_in(4)) return {0, 1};
  if (one_in(15)) return Domain::of_values(constants(3, -5000, 5000));
  if (one_in(30)) return Domain::of_values(constants(4, -70, 70));
  if (one_in(5)) return Domain::of_values(constants(4, -3, 5));
  const Int min = one_in(60) ? between(-1, 1) * (Int{1} << between(30, 62)) : between(-2, 1);
  return {min, min + between(0, 5)};
}

void RandomModel::add_variables(bool with_helpers) {
  constexpr std::uint64_t kMostCombinations = 1500;
  std::uint64_t combinations = 1;
  for (Int left = between(2, 7); left > 0; --left) {
    const Domain values = combinations == 1 && one_in(12) ? Domain(-5, between(60, 300)) : domain();
    if ((combinations *= values.size()) > kMostCombinations) return;
    model_.add_variable(values, with_helpers && one_in(4));
  }
}

std::vector<Int> RandomModel::constants(Int count, Int min, Int max) {
  std::vector<Int> values(count);
  for (Int& value : values) value = between(min, max);
  return values;
}

std::vector<Term> RandomModel::numbers(Int count, int depth) {
  std::vector<Term> terms(count);
  const Int first = between(0, 7);
  const bool in_turn = !one_in(4);
  for (Int at = 0; at < count; ++at) {
    terms[at] =
        in_turn && !one_in(6) ? model_.variables[(first + at) % model_.variables.size()].term : number(depth);
  }
  return terms;
}

std::vector<Term> RandomModel::conditions(Int count, int depth) {
  std::vector<Term> terms = numbers(count, 0);
  for (Term& term : terms) term = model_.terms.is_condition(term) && !one_in(4) ? term : condition(depth);
  return terms;
}

std::vector<Term> RandomModel::sizes(Int count) {
  std::vector<Term> terms(count);
  for (Term& term : terms) {
    term = one_in(8)   ? variable()
           : one_in(8) ? make_.affine(between(1, 3), condition(0))
                       : make_.constant(between(one_in(6) ? 0 : 1, 3));
  }
  return terms;
}

std::vector<Addend> RandomModel::addends(int depth) {
  std::vector<Addend> all;
  for (const Term term : numbers(one_in(12) ? 10 : between(1, 5), depth)) {
    all.push_back({one_in(2) ? 2 * between(0, 1) - 1 : between(-4, 4), term});
  }
  return all;
}

Term RandomModel::number(int depth) {
  if (depth <= 0 || one_in(3)) {
    if (one_in(8)) return make_.constant(between(-2, 4));
    return one_in(5) ? make_.affine(one_in(3) ? -1 : 1, variable(), between(-2, 2)) : variable();
  }
  if (one_in(6)) return condition(depth - 1);
  const auto makes_a_number = [](Op op) {
    return operation(op).family == Operation::Family::Arithmetic ||
           operation(op).family == Operation::Family::Selection;
  };
  return apply(one_in(5) ? Op::Sum : any_op(makes_a_number), depth - 1);
}

Term RandomModel::condition(int depth) {
  if (depth <= 0) {
    const Term left = number(0);
    const Term right = one_in(2) ? number(0) : make_.constant(between(-1, 3));
    return one_in(2)   ? make_.less_equal(left, right)
           : one_in(2) ? make_.equal(left, right)
                       : make_.not_equal(left, right);
  }
  if (one_in(12)) return apply(any_op([](Op op) { return op == Op::Table || is_global(op); }), 0);
  return apply(any_op([](Op op) { return is_comparison(op) || is_connective(op); }), depth - 1);
}

Term RandomModel::apply(Op op, int depth) {
  const auto pair = [&](Term (TermBuilder::*combine)(Term, Term)) {
    const std::vector<Term> both = numbers(2, depth);
    return (make_.*combine)(both[0], one_in(3) ? make_.constant(between(-2, 3)) : both[1]);
  };
  switch (op) {
    case Op::Sum: return make_.sum(addends(depth), 1);
    case Op::AtMost: return make_.at_most_zero(addends(depth), -1);
    case Op::IsZero: return make_.is_zero(addends(depth), -1);
    case Op::Member: {
      const Term term = number(depth + 1);
      return make_.member(term, Domain::of_values(constants(between(1, 6), -3, 5)));
    }
    case Op::Not: return make_.negation(condition(depth + 1));
    case Op::And: return make_.all_of(conditions(2, depth));
    case Op::Or: return make_.any_of(conditions(between(2, 3), depth));
    case Op::Xor: return make_.odd_number_of(conditions(between(2, 4), depth));
    case Op::Product: return pair(&TermBuilder::product);
    case Op::Quotient: return pair(&TermBuilder::quotient);
    case Op::Remainder: return pair(&TermBuilder::remainder);
    case Op::Power: return pair(&TermBuilder::power);
    case Op::Abs: return make_.abs(one_in(2) ? pair(&TermBuilder::minus) : number(depth));
    case Op::Min: return make_.min(numbers(between(2, 4), depth));
    case Op::Max: return make_.max(numbers(between(2, 4), depth));
    case Op::Choice: {
      const std::vector<Term> branches = one_in(4) ? conditions(2, depth) : numbers(2, depth);
      return make_.choice(condition(depth), branches[0], branches[1]);
    }
    case Op::Element: {
      const std::vector<Term> items = one_in(4) ? conditions(3, 0) : numbers(between(2, 4), depth);
      return make_.element(number(depth), items);
    }
    case Op::Lookup: {
      const TableId table =
          make_.constants(ConstantTable(one_in(4) ? constants(5, 0, 1) : constants(between(2, 7), -3, 6)));
      return make_.lookup(one_in(3) ? pair(&TermBuilder::plus) : number(depth), table);
    }
    case Op::Table:
    case BTLANG_GLOBAL_OPS: return global(op, depth);
    case Op::Constant:
    case Op::Variable: break;
  }
  return number(0);
}

// Its row in the table of operations says what a global constraint takes.
Term RandomModel::global(Op op, int depth) {
  using Numbers = Operation::Numbers;
  const Operation& layout = operation(op);
  Int size = std::max<Int>(std::ssize(model_.variables) - between(0, 1), 2);
  if (op == Op::Inverse || op == Op::Table) size = op == Op::Table ? between(1, 4) : size / 2;
  std::vector<Term> items =
      layout.reads_conditions ? conditions(size, 0) : numbers(op == Op::Inverse ? 2 * size : size, depth);
  std::ranges::copy(sizes(layout.lists * size - std::ssize(items)), std::back_inserter(items));
  for (int left = layout.singles; left > 0; --left)
    items.push_back(one_in(4) ? variable() : make_.constant(between(2, 5)));
  switch (layout.numbers) {
    case Numbers::None: break;
    case Numbers::Weights: return make_.global(op, items, constants(std::ssize(items) + 1, -3, 3));
    case Numbers::Values: return make_.global(op, items, constants(one_in(3) ? 2 : 0, 0, 2));
    case Numbers::Table:
      return make_.table(items, make_.constants(ConstantTable(constants(size * between(1, 30), -1, 3))));
    case Numbers::Automaton: {
      const Int table = make_.constants(ConstantTable(constants(3 * between(5, 14), 0, 2))).id;
      return make_.global(op, items, std::array<Int, 4>{table, 0, 1, between(0, 2)});
    }
    case Numbers::Edges:
      return make_.global(op, items,
                          op == Op::SingleLoop ? constants(2 * size, 0, size / 2 + 1)
                                               : constants(2 * between(size - 1, 2 * size), 0, size - 1));
  }
  return make_.global(op, items);
}

void RandomModel::add_constraint_on(Op op) {
  const auto add = [&](Int count, Int min, Int max) {
    for (; count > 0; --count)
      model_.add_variable(one_in(8) ? Domain::of_values(constants(5, min, max)) : Domain(min, max));
  };
  if (is_global(op) && operation(op).reads_conditions) {
    add(between(5, 10), 0, 1);
  } else if (op == Op::NoOverlap || op == Op::Cumulative || op == Op::AllDifferent) {
    one_in(4) ? add(2, -2, 30) : add(4, -1, between(2, 6));
    if (op == Op::AllDifferent && one_in(3))
      model_.add_variable(Domain::of_values(std::array<Int, 3>{0, 1, 5000}));
  } else if (op == Op::Inverse) {
    add(6, 0, 2);
  } else if (is_global(op)) {
    add(5, 0, 4);
  } else {
    add_variables(false);
  }
  const Term term = apply(op, 0);
  if (!model_.terms.is_condition(term))
    return require(one_in(3)   ? make_.less_equal(term, number(0))
                   : one_in(4) ? make_.less(number(0), term)
                               : make_.equal(term, variable()));
  const Int use = between(0, is_global(op) ? 12 : 3);
  require(use == 0   ? make_.negation(term)
          : use == 1 ? make_.odd_number_of(std::array{term, condition(0)})
          : use == 2 ? make_.either(term, condition(0))
                     : term);
}

std::vector<Int> decisions_in(const Model& model, std::span<const Int> values) {
  std::vector<Int> decisions;
  for (std::size_t at = 0; at < model.variables.size(); ++at) {
    if (!model.variables[at].helper) decisions.push_back(values[at]);
  }
  return decisions;
}

Solutions brute_force(const Model& model, std::span<const Clue> clues) {
  SolutionChecker checker(model);
  Solutions solutions;
  std::vector<Int> values;
  for (const Variable& variable : model.variables) values.push_back(variable.domain.min());
  for (std::size_t at = 0; at < values.size();) {
    if (checker.accepts(values, clues)) {
      const std::vector<Int> objectives(checker.objectives().begin(), checker.objectives().end());
      std::vector<Int>& best = solutions.try_emplace(decisions_in(model, values), objectives).first->second;
      best = model.maximize ? std::max(best, objectives) : std::min(best, objectives);
    }
    for (at = 0; at < values.size() && values[at] == model.variables[at].domain.max(); ++at)
      values[at] = model.variables[at].domain.min();
    if (at < values.size()) values[at] = model.variables[at].domain.at_least(values[at] + 1);
  }
  return solutions;
}

std::string describe(const Model& model) {
  std::string text;
  std::vector<Term> roots = model.objectives;
  for (const Term objective : roots)
    text += fmt::format("{} t{}\n", model.maximize ? "maximize" : "minimize", objective.id);
  for (const Constraint& constraint : model.constraints) {
    text += fmt::format("require t{}\n", roots.emplace_back(constraint.condition).id);
  }
  for (const Variable& variable : model.variables) {
    text += fmt::format("t{} = {} in", variable.term.id, variable.helper ? "helper" : "variable");
    for (const Interval piece : variable.domain.intervals())
      text += fmt::format(" {}..{}", piece.min, piece.max);
    text += '\n';
  }
  for (const Term term : reachable_terms(model.terms, roots)) {
    if (model.terms.op(term) == Op::Variable) continue;
    text += fmt::format("t{} = {}", term.id, operation(model.terms.op(term)).name);
    for (const Term operand : model.terms.operands(term)) text += fmt::format(" t{}", operand.id);
    text += fmt::format(" {}\n", model.terms.numbers(term));
  }
  return text;
}

std::uint64_t seeds_to_try(std::uint64_t usual) {
  const char* const effort = std::getenv("BTLANG_TEST_EFFORT");
  return effort == nullptr ? usual : usual * std::stoull(effort);
}

}  // namespace btlang
