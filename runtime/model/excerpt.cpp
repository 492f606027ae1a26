#include "runtime/model/excerpt.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/model/evaluator.hpp"

namespace btlang {

std::vector<std::uint32_t> variables_in(const Terms& terms, std::span<const Term> roots) {
  std::vector<std::uint32_t> variables;
  for (const Term term : reachable_terms(terms, roots)) {
    if (terms.op(term) == Op::Variable)
      variables.push_back(static_cast<std::uint32_t>(terms.variable_index(term)));
  }
  return variables;
}

Excerpt::Excerpt(const Model& whole, std::span<const Term> terms) {
  const Terms& source = whole.terms;
  std::vector<Term> needed = reachable_terms(source, terms);
  std::ranges::sort(needed);  // Keeps the order of operands, which is part of the normal form.
  std::vector<Term> copies;
  copies.reserve(needed.size());
  const auto copy_of = [&](Term term) {
    return copies[std::ranges::lower_bound(needed, term) - needed.begin()];
  };
  std::unordered_map<Int, TableId> tables;
  std::vector<Term> operands;
  std::vector<Int> numbers;
  for (const Term term : needed) {
    const Op op = source.op(term);
    if (op == Op::Variable) {
      variables.push_back(static_cast<std::uint32_t>(source.variable_index(term)));
      copies.push_back(model.add_variable(whole.variables[variables.back()].domain));
      continue;
    }
    operands.clear();
    for (const Term operand : source.operands(term)) operands.push_back(copy_of(operand));
    numbers.assign(source.numbers(term).begin(), source.numbers(term).end());
    if (has_table(op)) {
      const auto [table, is_new] = tables.try_emplace(numbers[0]);
      if (is_new) table->second = model.terms.intern(source.table(numbers));
      numbers[0] = table->second.id;
    }
    copies.push_back(model.terms.intern(op, operands, numbers, source.bounds(term)));
  }
  roots.reserve(terms.size());
  for (const Term term : terms) roots.push_back(copy_of(term));
}

}  // namespace btlang
