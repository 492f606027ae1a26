#include "runtime/trace/lone_constraint.hpp"

namespace btlang::trace {

LoneConstraint::LoneConstraint(Excerpt excerpt, const StopFlag* stop)
    : excerpt_(std::move(excerpt)), problem_(compile(excerpt_.model, Form::Plain, stop)) {
  if (problem_.impossible) return;
  TrailStore& store = store_.emplace(problem_, Reasons::Drop);
  store.stop_on(stop);
  post_problem(store, stop);
  if (store.impossible() || !store.propagate()) store_.reset();
}

bool LoneConstraint::restrict(std::size_t position, const Domain& domain) {
  const ProblemVariable& variable = problem_.variables[position];
  if (variable.only_literal) {
    const Lit is_one = Lit::of_atom(variable.first_atom);
    return !domain.fixed() || store_->set(domain.min() == 1 ? is_one : ~is_one, kTrueLit);
  }
  const View view{Var::at(position)};
  return store_->set_min(view, domain.min(), kTrueLit) && store_->set_max(view, domain.max(), kTrueLit) &&
         (!domain.has_holes() || !store_->keeps_values(view.var) ||
          store_->for_each_value(view, [&](Int value) {
            return domain.contains(value) || store_->remove(view, value, kTrueLit);
          }));
}

bool LoneConstraint::propagate(std::span<const Domain> domains) {
  if (!store_) return false;
  store_->backtrack(0);
  store_->decide(Fact(kTrueLit));
  for (std::size_t position = 0; position < variables().size(); ++position) {
    if (!restrict(position, domains[variables()[position]])) return false;
  }
  return store_->propagate();
}

Domain LoneConstraint::values_left(std::size_t position) const {
  const ProblemVariable& variable = problem_.variables[position];
  if (variable.only_literal) {
    const Lit is_one = Lit::of_atom(variable.first_atom);
    return {store_->is_true(is_one) ? 1 : 0, store_->is_false(is_one) ? 0 : 1};
  }
  const View view{Var::at(position)};
  if (!store_->keeps_values(view.var))
    return variable.domain.intersection({store_->min(view), store_->max(view)});
  std::vector<Int> values;
  store_->for_each_value(view, [&](Int value) {
    values.push_back(value);
    return true;
  });
  return Domain::of_values(values);
}

}  // namespace btlang::trace
