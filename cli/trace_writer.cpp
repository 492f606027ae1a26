#include "cli/trace_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/citations.hpp"

namespace btlang::cli {
namespace {

// Deeper steps are numbered instead, or a long path's trace would be nearly all spaces.
constexpr std::uint32_t kDeepestIndent = 100;

std::string indent(std::uint32_t depth) {
  std::string text(2 * std::size_t{std::clamp<std::uint32_t>(depth, 1, kDeepestIndent) - 1}, ' ');
  return depth > kDeepestIndent ? fmt::format("{}[{}] ", text, depth) : text;
}

std::string constraint_text(const Model& model, std::uint32_t constraint) {
  const Citation citation = citation_of(model, model.constraints[constraint].origin);
  const std::string title = citation.label.empty() ? title_of(citation) : '"' + citation.label + '"';
  return fmt::format("{} ({}{}{})", title, place_of(citation), citation.where.empty() ? "" : ", ",
                     citation.where);
}

std::string rejection_text(const Model& model, const Rejection& rejection) {
  switch (rejection.kind) {
    case Rejection::Kind::Constraint: return "fails " + constraint_text(model, rejection.constraint);
    case Rejection::Kind::NoBetter: return "fails: it cannot improve on the best so far";
    case Rejection::Kind::OutsideDomain: return "fails: a value is outside its domain";
    case Rejection::Kind::OnPath: return "fails: this state is already on the path";
    case Rejection::Kind::SeenBefore: break;
  }
  return "fails: this state was reached before";
}

std::string state_text(const Spec& spec, std::span<const Int> state) {
  if (state.empty()) return "";
  std::string text;
  for (const VarArray& array : spec.arrays()) {
    text += fmt::format("{}{} = {}", text.empty() ? ": " : ", ", array.name, to_literal(array.decode(state)));
  }
  return text;
}

std::string solution_text(const Spec& spec, std::span<const Int> objectives) {
  std::string text = "solution";
  for (std::size_t position = 0; position < objectives.size(); ++position) {
    text += (position == 0 ? " with objective " : ", ") +
            spec.objective_value(position, objectives[position]).text();
  }
  return text;
}

std::string headline(const Spec& spec, const Step& step) {
  const std::optional<StateSpace>& space = spec.model().state_space;
  switch (step.kind) {
    case Step::Kind::Start: return "start" + state_text(spec, step.state);
    case Step::Kind::Choice: return assignment_text(spec, step.subject, step.value);
    case Step::Kind::Move: return space->moves[step.subject].label + state_text(spec, step.state);
    case Step::Kind::Solution: return solution_text(spec, step.objectives);
    case Step::Kind::Backtrack: break;
  }
  return space ? "backtrack: no move is left"
               : "backtrack: no value is left for " + spec.variable_name(step.subject);
}

}  // namespace

void write_step(const Spec& spec, const Step& step, std::string& out) {
  const Model& model = spec.model();
  const bool is_bare = step.deductions.empty() && !step.rejection && step.state.empty();
  if (step.kind == Step::Kind::Start && is_bare) return;
  const std::string margin = indent(step.depth);
  out += margin + headline(spec, step);
  for (const Deduction& deduction : step.deductions) {
    if (model.variables[deduction.variable].helper) continue;
    out += fmt::format(
        "\n{}  so {}, by {}", margin, assignment_text(spec, deduction.variable, deduction.value),
        deduction.constraint ? constraint_text(model, *deduction.constraint) : "the bound on the objective");
  }
  if (step.rejection)
    out += (step.deductions.empty() ? "  " : "\n" + margin + "  ") + rejection_text(model, *step.rejection);
  out += '\n';
}

}  // namespace btlang::cli
