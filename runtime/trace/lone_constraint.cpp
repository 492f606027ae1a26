#include "runtime/trace/lone_constraint.hpp"

namespace btlang::trace {

std::optional<std::vector<Int>> shape_of(const Excerpt& excerpt) {
  const Terms& terms = excerpt.model.terms;
  std::vector<Int> shape{excerpt.roots[0].id, std::ssize(excerpt.variables)};
  for (const Variable& variable : excerpt.model.variables) {
    shape.push_back(std::ssize(variable.domain.intervals()));
    for (const Interval piece : variable.domain.intervals())
      shape.insert(shape.end(), {piece.min, piece.max});
  }
  for (Term term; term.id < terms.size(); ++term.id) {
    const Op op = terms.op(term);
    if (has_table(op)) return std::nullopt;
    shape.insert(shape.end(),
                 {static_cast<Int>(op), std::ssize(terms.operands(term)), std::ssize(terms.numbers(term))});
    for (const Term operand : terms.operands(term)) shape.push_back(operand.id);
    shape.insert(shape.end(), terms.numbers(term).begin(), terms.numbers(term).end());
  }
  return shape;
}

LoneConstraint::LoneConstraint(Excerpt excerpt, const StopFlag* stop)
    : excerpt_(std::move(excerpt)), problem_(compile(excerpt_.model, Form::Plain, stop)) {
  if (problem_.impossible) return;
  TrailStore& store = store_.emplace(problem_, Reasons::Drop);
  store.stop_on(stop);
  post_problem(store, stop);
  if (store.impossible() || !store.propagate()) store_.reset();
}

bool LoneConstraint::restrict(std::size_t position, const Domain& domain) {
  const Var var = Var::at(position);
  if (!store_->impose(store_->at_least(var, domain.min())) ||
      !store_->impose(store_->at_least(-var, -domain.max())))
    return false;
  const auto keep_if_allowed = [&](Int value) {
    return domain.contains(value) || store_->remove({var}, value, kTrueLit);
  };
  return !domain.has_holes() || !store_->keeps_values(var) || store_->for_each_value({var}, keep_if_allowed);
}

bool LoneConstraint::propagate(std::span<const std::uint32_t> variables, std::span<const Domain> domains) {
  if (!store_) return false;
  store_->backtrack(0);
  store_->decide(Fact(kTrueLit));
  for (std::size_t position = 0; position < variables.size(); ++position) {
    if (!restrict(position, domains[variables[position]])) return false;
  }
  return store_->propagate();
}

Domain LoneConstraint::values_left(std::size_t position) const {
  const View view{Var::at(position)};
  if (!store_->keeps_values(view.var)) {
    const Interval range = store_->range(view.var);
    return problem_.variables[position].domain.intersection({range.min, range.max});
  }
  std::vector<Int> values;
  store_->for_each_value(view, [&](Int value) {
    values.push_back(value);
    return true;
  });
  return Domain::of_values(values);
}

}  // namespace btlang::trace
