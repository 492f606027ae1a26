#include "runtime/local_search/rows/sum_function.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/model/meaning.hpp"

namespace btlang::local {
namespace {

constexpr Int kGreatestTotal = 4096;

// The outcomes are the values of the sum itself.
SumFunction plain_sum(Tabulator& tabulator, const LinearForm& form) {
  std::map<VariableId, std::vector<Int>> merged;
  for (const auto [coefficient, term] : form.addends) {
    const auto variable = tabulator.narrow_variable(term);
    if (!variable) throw Unsuited{};
    const UnaryTable& table = tabulator.unary(term);
    if (magnitude(Wide{coefficient}) * std::max(-table.range.min, table.range.max) > INT32_MAX)
      throw Unsuited{};
    std::vector<Int>& amounts = merged[*variable];
    amounts.resize(table.values.size());
    for (std::size_t at = 0; at < amounts.size(); ++at) amounts[at] += coefficient * table.values[at];
  }
  Int step = 0;
  Int sign = 0;
  for (const auto& [variable, amounts] : merged) {
    for (const Int amount : amounts) {
      step = std::gcd(step, amount - amounts[0]);
      if (sign == 0 && amount != amounts[0]) sign = amount > amounts[0] ? 1 : -1;
    }
  }
  step = step == 0 ? 1 : step * sign;
  SumFunction sum;
  Int first = form.offset;
  Int greatest = 0;
  for (auto& [variable, amounts] : merged) {
    const Int base = step > 0 ? std::ranges::min(amounts) : std::ranges::max(amounts);
    for (Int& amount : amounts) amount = (amount - base) / step;
    first += base;
    greatest += std::ranges::max(amounts);
    sum.shares.push_back({variable, std::move(amounts)});
  }
  if (greatest > kGreatestTotal) throw Unsuited{};
  for (Int total = 0; total <= greatest; ++total) sum.outcomes.push_back(first + (step * total));
  return sum;
}

// An operation whose operands are constants or functions of one and the same sum.
SumFunction composed(Tabulator& tabulator, Op op, std::span<const Term> operands,
                     std::span<const Int> numbers) {
  const Terms& terms = tabulator.model().terms;
  SumFunction result;
  std::vector<std::vector<Int>> columns;
  for (const Term operand : operands) {
    if (const auto value = terms.constant_value(operand)) {
      columns.push_back({*value});
      continue;
    }
    SumFunction inner = function_of_sum(tabulator, operand);
    if (!result.shares.empty() && result.shares != inner.shares) throw Unsuited{};
    result.shares = std::move(inner.shares);
    result.outcomes.resize(inner.outcomes.size());
    columns.push_back(std::move(inner.outcomes));
  }
  std::vector<Int> values;
  for (std::size_t total = 0; total < result.outcomes.size(); ++total) {
    values.clear();
    for (const auto& column : columns) values.push_back(column[std::min(total, column.size() - 1)]);
    result.outcomes[total] = meaning(terms, op, values, numbers);
  }
  return result;
}

SumFunction function_of_pair(Tabulator& tabulator, Term term, std::array<VariableId, 2> pair) {
  if (Wide{tabulator.width(pair[0])} * tabulator.width(pair[1]) > kGreatestTotal) throw Unsuited{};
  SumFunction function{{{pair[0], {}}, {pair[1], {}}}, tabulator.binary(term)};
  const auto columns = static_cast<Int>(tabulator.width(pair[1]));
  for (Int at = 0; at < std::ssize(function.outcomes); at += columns)
    function.shares[0].amounts.push_back(at);
  for (Int at = 0; at < columns; ++at) function.shares[1].amounts.push_back(at);
  return function;
}

// It counts the operands that decide a disjunction or a conjunction.
SumFunction function_of_junction(Tabulator& tabulator, Term term) {
  const Terms& terms = tabulator.model().terms;
  const Int decisive = terms.op(term) == Op::Or ? 1 : 0;
  std::map<VariableId, std::vector<Int>> merged;
  for (const Term operand : terms.operands(term)) {
    const std::vector<Int>& values = tabulator.unary(operand).values;
    std::vector<Int>& amounts = merged[*tabulator.sole_variable(operand)];
    amounts.resize(values.size());
    for (std::size_t at = 0; at < values.size(); ++at) amounts[at] |= values[at] == decisive ? 1 : 0;
  }
  SumFunction function{{}, {1 - decisive, decisive}};
  for (auto& [variable, amounts] : merged) function.shares.push_back({variable, std::move(amounts)});
  return function;
}

}  // namespace

SumFunction function_of_sum(Tabulator& tabulator, Term term) {
  const Terms& terms = tabulator.model().terms;
  poll_stop();
  if (tabulator.sole_variable(term)) return plain_sum(tabulator, {{{1, term}}});
  const Op op = terms.op(term);
  if (!is_sum(op)) return composed(tabulator, op, terms.operands(term), terms.numbers(term));
  const LinearForm form = compared_form(terms, term);
  if (!std::ranges::all_of(form.addends,
                           [&](Addend addend) { return tabulator.sole_variable(addend.term).has_value(); }))
    return composed(tabulator, op, terms.operands(term), terms.numbers(term));
  SumFunction sum = plain_sum(tabulator, form);
  for (Int& outcome : sum.outcomes)
    outcome = meaning(terms, op, std::array{outcome}, std::array<Int, 2>{1, 0});
  return sum;
}

SumFunction function_of_few(Tabulator& tabulator, Term term) {
  const Terms& terms = tabulator.model().terms;
  const auto is_unary = [&](Term operand) { return tabulator.narrow_variable(operand).has_value(); };
  if ((terms.op(term) == Op::Or || terms.op(term) == Op::And) &&
      std::ranges::all_of(terms.operands(term), is_unary))
    return function_of_junction(tabulator, term);
  if (const auto variable = tabulator.narrow_variable(term)) {
    std::vector<Int> places(tabulator.width(*variable));
    std::iota(places.begin(), places.end(), 0);
    return {{{*variable, std::move(places)}}, tabulator.unary(term).values};
  }
  const auto pair = tabulator.variable_pair(term);
  SumFunction function = pair ? function_of_pair(tabulator, term, *pair) : function_of_sum(tabulator, term);
  std::vector<Int>& outcomes = function.outcomes;
  while (outcomes.size() > 1 && outcomes.back() == outcomes[outcomes.size() - 2]) outcomes.pop_back();
  return function;
}

}  // namespace btlang::local
