// The order of the passes that turn a Model into a Problem.
#include <algorithm>

#include "runtime/compile/distinct_encoding.hpp"
#include "runtime/compile/implied_gaps.hpp"
#include "runtime/compile/implied_sums.hpp"
#include "runtime/compile/inputs.hpp"
#include "runtime/compile/load_totals.hpp"
#include "runtime/compile/rival_orders.hpp"
#include "runtime/compile/tabulator.hpp"
#include "runtime/compile/time_order.hpp"
#include "runtime/compile/translator.hpp"

namespace btlang {
namespace {

// What narrows domains goes first, so that the rest is encoded for fewer values.
enum class Stage : std::uint8_t { OneVariable, PlainSum, Rest };

Stage stage_of(const Terms& terms, const TermUsage& usage, Requirement requirement) {
  const Op op = terms.op(requirement.condition);
  const auto operands = terms.operands(requirement.condition);
  const bool plain =
      std::ranges::all_of(operands, [&](Term operand) { return terms.op(operand) == Op::Variable; });
  if (plain && usage.few_variables(requirement.condition).size() == 1) return Stage::OneVariable;
  return plain && (op == Op::AtMost || (op == Op::IsZero && requirement.truth)) ? Stage::PlainSum
                                                                                : Stage::Rest;
}

// Small items are worth matching value by value once something else reads values from the element.
void share_values_in_elements(ProblemBuilder& builder) {
  for (const Primitive& primitive : builder.problem().primitives) {
    const auto* element = std::get_if<Element>(&primitive);
    if (element == nullptr || builder.width(element->result) <= 2) continue;
    const auto keeps_values = [&](View view) { return !builder.fixed(view) && builder.keeps_values(view); };
    if (!keeps_values(element->result) && std::ranges::none_of(element->items, keeps_values)) continue;
    if (!builder.keep_values(element->result, threshold::kValuesWhenDiffering)) continue;
    for (const View item : element->items) builder.keep_values(item, threshold::kValuesWhenDiffering);
  }
}

void mark_numbers(Problem& problem) {
  const auto is_number = [&](Var var) { problem.variables[var.index()].only_literal = false; };
  for (const Primitive& primitive : problem.primitives) for_each_input(primitive, is_number, [](Lit) {});
  for (const Objective& objective : problem.objectives) is_number(objective.value.var);
  for (const Differs& pair : problem.differs) {
    is_number(pair.first);
    is_number(pair.second);
  }
}

void build(ProblemBuilder& builder, const Model& model, const StopFlag* stop) {
  for (const Variable& variable : model.variables) {
    builder.add_variable(variable.domain, variable.helper ? Role::Helper : Role::Decision);
  }
  const TermUsage usage(model);
  Translator translator(builder, usage);
  Tabulator tabulator(builder, usage);
  for (const Stage stage : {Stage::OneVariable, Stage::PlainSum, Stage::Rest}) {
    if (stage == Stage::Rest) {
      tighten_by_sums(builder);
      for (const Term landing : usage.landings()) translator.translate_fully(landing);
    }
    for (const Requirement requirement : usage.requirements()) {
      throw_if_raised(stop);
      if (stage_of(model.terms, usage, requirement) != stage) continue;
      if (!tabulator.try_add(requirement))
        translator.enforce(requirement.condition, requirement.truth, kTrueLit);
    }
  }
  Problem& problem = builder.problem();
  for (const SearchPhase& phase : model.search_order) {
    std::vector<View> items;
    items.reserve(phase.terms.size());
    for (const Term term : phase.terms) items.push_back(translator.view_of(term));
    problem.phases.push_back({std::move(items), phase.pick, phase.first});
  }
  for (const Term objective : model.objectives)
    problem.objectives.push_back(translator.objective_of(objective, model.maximize));
  gather_cliques(builder);
  add_implied_sums(builder);
  narrow_by_implied_gaps(builder);
  share_values_in_elements(builder);
  if (builder.learning()) {
    add_load_totals(builder);
    link_tied_values(builder);
    relate_orders(builder);
  }
  add_time_order(problem);
  mark_numbers(problem);
}

}  // namespace

Problem compile(const Model& model, Form form, const StopFlag* stop) {
  ProblemBuilder builder(model, form);
  try {
    build(builder, model, stop);
  } catch (const Impossible&) {
    builder.problem().impossible = true;
  }
  return std::move(builder.problem());
}

}  // namespace btlang
