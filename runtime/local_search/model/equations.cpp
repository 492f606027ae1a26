#include <algorithm>

#include "runtime/local_search/model/dependencies.hpp"
#include "runtime/local_search/model/reformulate.hpp"
#include "runtime/model/evaluator.hpp"

namespace btlang::local {
namespace {

// An equation, or an equivalence, as a sum that is 0.
std::optional<LinearForm> as_equation(const Terms& terms, Term constraint) {
  if (terms.op(constraint) == Op::IsZero) return compared_form(terms, constraint);
  const bool negated = terms.op(constraint) == Op::Not;
  const Term odd = negated ? terms.operands(constraint)[0] : constraint;
  if (terms.op(odd) != Op::Xor || terms.operands(odd).size() != 2) return std::nullopt;
  return LinearForm{{{1, terms.operands(odd)[0]}, {negated ? -1 : 1, terms.operands(odd)[1]}},
                    negated ? 0 : -1};
}

// The successors of a circuit and the starts of tasks are what the moves work on.
std::vector<bool> structural_variables(const LocalModel& model) {
  std::vector<Term> parts;
  for (const Term constraint : model.constraints) {
    const Op op = model.terms.op(constraint);
    const auto operands = model.terms.operands(constraint);
    const std::size_t count = op == Op::Circuit || op == Op::Subcircuit || op == Op::Inverse ? operands.size()
                              : op == Op::NoOverlap  ? operands.size() / 2
                              : op == Op::Cumulative ? operands.size() / 3
                                                     : 0;
    parts.insert(parts.end(), operands.begin(), operands.begin() + static_cast<std::ptrdiff_t>(count));
  }
  std::vector<bool> structural(model.domains.size());
  for (const Term term : reachable_terms(model.terms, parts)) {
    if (const auto variable = model.as_variable(term)) structural[*variable] = true;
  }
  return structural;
}

// The addend that the equation is there to give, if one stands out. None does in a sum of equals.
std::optional<std::size_t> result_of(const LocalModel& model, const LinearForm& form,
                                     const std::vector<bool>& taken, std::span<const std::uint32_t> uses) {
  std::optional<std::size_t> best;
  std::size_t variables = 0;
  std::size_t widest = 0;
  std::uint64_t width = 0;
  std::size_t positive = 0;
  for (std::size_t at = 0; at < form.addends.size(); ++at) {
    positive += form.addends[at].coefficient > 0 ? 1 : 0;
    const auto variable = model.as_variable(form.addends[at].term);
    if (!variable) continue;
    ++variables;
    const Interval bounds = model.terms.bounds(form.addends[at].term);
    const auto own = static_cast<std::uint64_t>(bounds.max) - static_cast<std::uint64_t>(bounds.min);
    if (taken[*variable] || magnitude(form.addends[at].coefficient) != 1 || 2 * own < width) continue;
    widest = own > 2 * width ? 1 : widest + 1;
    width = std::max(width, own);
    best = at;
  }
  if (!best) return std::nullopt;
  const auto [coefficient, term] = form.addends[*best];
  const bool alone_on_its_side = (coefficient > 0 ? positive : form.addends.size() - positive) == 1;
  const bool is_slack = width > 1 && uses[term.id] <= 2 && widest <= 2;
  return variables == 1 || (widest == 1 && width > 1) || alone_on_its_side || is_slack ? best : std::nullopt;
}

bool looks_up_variables(const Terms& terms, const LinearForm& form) {
  return std::ranges::any_of(form.addends,
                             [&](Addend addend) { return terms.op(addend.term) == Op::Element; });
}

bool is_alias(const LocalModel& model, const LinearForm& form) {
  return form.offset == 0 && form.addends.size() == 2 &&
         std::ranges::all_of(form.addends,
                             [&](Addend addend) { return model.as_variable(addend.term).has_value(); });
}

void define_round(LocalModel& model, bool with_elements) {
  std::vector<bool> taken = structural_variables(model);
  const bool has_circuit = model.has_circuit();
  const std::vector<std::uint32_t> uses = count_uses(model);
  std::vector<std::vector<Term>> inputs(model.domains.size());
  std::vector<std::pair<std::size_t, Definition>> found;
  TermBuilder builder(model.terms);
  for (std::size_t index = 0; index < model.constraints.size(); ++index) {
    std::optional<LinearForm> form = as_equation(model.terms, model.constraints[index]);
    if (!form || (!with_elements && looks_up_variables(model.terms, *form))) continue;
    // Two stops that share a vehicle must each keep a variable, for the route to carry.
    if (has_circuit && is_alias(model, *form)) continue;
    const auto at = result_of(model, *form, taken, uses);
    if (!at) continue;
    const Addend result = form->addends[*at];
    const VariableId variable = *model.as_variable(result.term);
    form->addends.erase(form->addends.begin() + static_cast<std::ptrdiff_t>(*at));
    for (Addend& addend : form->addends) addend.coefficient *= -result.coefficient;
    const Term value = builder.sum(form->addends, -result.coefficient * form->offset);
    taken[variable] = true;
    inputs[variable] = {value};
    found.push_back({index, {variable, value}});
  }
  if (found.empty()) return;
  const std::vector<bool> cyclic = on_cycles(model, inputs);
  std::vector<Definition> definitions;
  for (const auto& [index, definition] : found) {
    if (cyclic[definition.variable]) continue;
    definitions.push_back(definition);
    model.constraints[index] = Terms::kTrue;
  }
  std::erase(model.constraints, Terms::kTrue);
  model.substitute(definitions);
}

}  // namespace

// Equations that look variables up come last, because they are what closes cycles, as along a route.
void define_by_equations(LocalModel& model) {
  define_round(model, false);
  if (!model.is_contradictory()) define_round(model, true);
}

}  // namespace btlang::local
