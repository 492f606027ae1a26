#include "runtime/compile/tabulator.hpp"

#include <algorithm>

#include "runtime/compile/preimage.hpp"
#include "runtime/compile/table_encoding.hpp"
#include "runtime/model/evaluator.hpp"

namespace btlang {

bool Tabulator::gains(Term condition) const {
  const Terms& terms = builder_->problem().model->terms;
  const std::size_t arity = structure_->few_variables(condition).size();
  if (arity == 0 || (arity > 1 && (builder_->learning() || structure_->is_logic(condition)))) return false;
  if (is_global(terms.op(condition)) || terms.op(condition) == Op::Table) return false;
  const auto is_plain_sum = [&](Term sum) {
    return (terms.op(sum) == Op::Variable || is_sum(terms.op(sum)) || is_comparison(terms.op(sum))) &&
           std::ranges::all_of(terms.operands(sum),
                               [&](Term operand) { return terms.op(operand) == Op::Variable; });
  };
  if (is_plain_sum(condition)) return false;
  // "abs(x - y) != c" is two Differs.
  const auto membership = as_membership(terms, condition);
  return !membership || terms.op(membership->term) != Op::Abs || membership->allowed.size() != 1 ||
         !is_plain_sum(terms.operands(membership->term)[0]);
}

bool Tabulator::try_add(Requirement requirement) {
  if (steps_ > builder_->parameters().steps_tabulated_in_all || !gains(requirement.condition)) return false;
  const Model& model = *builder_->problem().model;
  const auto variables = structure_->few_variables(requirement.condition);
  std::vector<View> items;
  std::vector<std::vector<Int>> choices;
  std::uint64_t combinations = 1;
  for (const std::uint32_t variable : variables) {
    items.push_back({Var::at(variable)});
    if (builder_->size(items.back()) > builder_->parameters().rows_tabulated / combinations) return false;
    combinations *= builder_->size(items.back());
    choices.push_back(builder_->domain(items.back()).values());
  }
  const std::array roots{requirement.condition};
  const std::size_t size = reachable_terms(model.terms, roots).size();
  steps_ += (combinations + 50) * size;
  if (steps_ > builder_->parameters().steps_tabulated_in_all) return false;

  Evaluator evaluator(model.terms, roots);
  values_.resize(model.variables.size());
  std::vector<Int> rows;
  for (std::uint64_t combination = 0; combination < combinations; ++combination) {
    std::uint64_t rest = combination;
    for (std::size_t at = 0; at < variables.size(); rest /= choices[at++].size()) {
      values_[variables[at]] = choices[at][rest % choices[at].size()];
    }
    evaluator.run(values_);
    if ((evaluator[0] != 0) != requirement.truth) continue;
    for (const std::uint32_t variable : variables) rows.push_back(values_[variable]);
  }
  add_table(*builder_, items, rows);
  return true;
}

}  // namespace btlang
