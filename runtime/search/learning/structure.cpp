#include "runtime/search/learning/structure.hpp"

#include <numeric>

#include "runtime/compile/inputs.hpp"
#include "runtime/compile/linear_sums.hpp"
#include "runtime/model/stopping.hpp"

namespace btlang {

ProblemStructure::ProblemStructure(const Problem& problem)
    : is_time(problem.variables.size()), is_quantity(problem.variables.size()) {
  find_quantities(problem);
  find_times(problem);
  link_scopes(problem);
}

void ProblemStructure::find_quantities(const Problem& problem) {
  for (const Primitive& primitive : problem.primitives) {
    const auto* linear = std::get_if<Linear>(&primitive);
    if (linear == nullptr || linear->relation == Linear::Relation::NotEqual) continue;
    for (const WeightedVar term : linear->sum.vars) is_quantity[term.var.index()] = true;
  }
}

void ProblemStructure::find_times(const Problem& problem) {
  for (const Primitive& primitive : problem.primitives) {
    if (const auto* resource = std::get_if<Cumulative>(&primitive)) {
      has_shared_resources = true;
      for (const Task& task : resource->tasks) is_time[task.start.var.index()] = true;
    }
    const auto* linear = std::get_if<Linear>(&primitive);
    if (linear == nullptr || linear->condition == kTrueLit || linear->relation != Linear::Relation::AtMost ||
        !is_difference(linear->sum)) {
      continue;
    }
    Var early = linear->sum.vars[0].var;
    Var late = linear->sum.vars[1].var;
    if (early.negated()) std::swap(early, late);
    const auto keeps_values = [&](Var var) { return problem.variables[var.index()].value_count != 0; };
    if (early.negated() || !late.negated() || keeps_values(early) || keeps_values(late) || linear->bound >= 0)
      continue;
    orders.push_back({linear->condition, early, -late});
    is_time[early.index()] = is_time[late.index()] = true;
  }
}

void ProblemStructure::link_scopes(const Problem& problem) {
  const auto add_var = [&](Var var) {
    if (!problem.variables[var.index()].domain.fixed()) push_polling(scope_variables, var.index());
  };
  const auto add_lit = [&](Lit lit) { add_var(problem.atoms[lit.atom()].var); };
  const auto end_scope = [&] {
    poll_stop();
    push_polling(scope_starts, static_cast<std::uint32_t>(scope_variables.size()));
  };
  for (const Primitive& primitive : problem.primitives) {
    for_each_input(primitive, add_var, add_lit);
    end_scope();
  }
  for (std::size_t at = 0; at < problem.clauses.size(); ++at) {
    for (const Lit lit : problem.clauses[at]) add_lit(lit);
    end_scope();
  }
  for (const Differs& pair : problem.differs) {
    add_var(pair.first);
    add_var(pair.second);
    end_scope();
  }
  use_starts.assign(problem.variables.size() + 1, 0);
  for (const std::uint32_t variable : scope_variables) ++use_starts[variable];
  std::partial_sum(use_starts.begin(), use_starts.end(), use_starts.begin());
  grow_polling(uses, scope_variables.size());
  for (std::uint32_t constraint = 0; constraint + 1 < scope_starts.size(); ++constraint) {
    poll_stop();
    for (const std::uint32_t variable : variables_of(constraint)) uses[--use_starts[variable]] = constraint;
  }
}

}  // namespace btlang
