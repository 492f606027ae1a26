// The order of the passes that turn a Model into a Problem.
#include <algorithm>

#include "runtime/compile/inputs.hpp"
#include "runtime/compile/strengthening.hpp"
#include "runtime/compile/tabulator.hpp"
#include "runtime/compile/translator.hpp"

namespace btlang {
namespace {

// What narrows domains goes first, so that the rest is encoded for fewer values.
enum class Stage : std::uint8_t { OneVariable, PlainSum, Rest };

Stage stage_of(const Terms& terms, const ModelStructure& structure, Requirement requirement) {
  const Op op = terms.op(requirement.condition);
  const auto operands = terms.operands(requirement.condition);
  const bool plain =
      std::ranges::all_of(operands, [&](Term operand) { return terms.op(operand) == Op::Variable; });
  if (plain && structure.few_variables(requirement.condition).size() == 1) return Stage::OneVariable;
  return plain && (op == Op::AtMost || (op == Op::IsZero && requirement.truth)) ? Stage::PlainSum
                                                                                : Stage::Rest;
}

void mark_numbers(Problem& problem) {
  const auto is_number = [&](Var var) { problem.variables[var.index()].only_literal = false; };
  for (const Primitive& primitive : problem.primitives) {
    poll_stop();
    for_each_input(primitive, is_number, [](Lit) {});
  }
  for (const Objective& objective : problem.objectives) is_number(objective.value.var);
  for (const Differs& pair : problem.differs) {
    is_number(pair.first);
    is_number(pair.second);
  }
}

void translate(ProblemBuilder& builder) {
  const Model& model = *builder.problem().model;
  const ModelStructure& structure = *builder.problem().structure;
  for (const Variable& variable : model.variables) {
    builder.add_variable(variable.domain, variable.helper ? Role::Helper : Role::Decision);
  }
  Translator translator(builder);
  Tabulator tabulator(builder);
  for (const Stage stage : {Stage::OneVariable, Stage::PlainSum, Stage::Rest}) {
    if (stage == Stage::Rest) {
      tighten_by_sums(builder);
      for (const Term term : structure.deep_terms()) translator.translate_fully(term);
    }
    for (const Requirement requirement : structure.requirements()) {
      poll_stop();
      if (stage_of(model.terms, structure, requirement) != stage) continue;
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
}

// The passes that need all the constraints to be in.
void strengthen(ProblemBuilder& builder) {
  const Parameters& parameters = builder.parameters();
  if (parameters.implied_gaps) narrow_by_implied_gaps(builder);
  if (builder.learning()) {
    if (parameters.load_totals) add_load_totals(builder);
    if (parameters.tied_values) link_tied_values(builder);
    if (parameters.opposite_orders) relate_opposite_orders(builder);
  }
  if (parameters.time_order) add_time_order(builder.problem());
}

}  // namespace

Problem compile(const Presolved& presolved, Form form, const StopFlag* stop) {
  const StopScope scope(stop);
  ProblemBuilder builder(presolved, form);
  build_or_discard(builder, [&] {
    try {
      translate(builder);
      strengthen(builder);
      mark_numbers(builder.problem());
    } catch (const Impossible&) {
      builder.problem().impossible = true;
    }
  });
  return std::move(builder.problem());
}

Problem compile(const Model& model, Form form, const StopFlag* stop) {
  Parameters parameters;
  parameters.presolve = false;
  return compile(Presolved(model, parameters, stop), form, stop);
}

}  // namespace btlang
