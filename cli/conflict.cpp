#include "cli/conflict.hpp"

#include <algorithm>

#include "cli/citations.hpp"
#include "runtime/explain/explain.hpp"
#include "runtime/model/move_evaluator.hpp"

namespace btlang::cli {
namespace {

// More than this is no help to someone who did not ask for it.
constexpr std::size_t kMostMembersUnasked = 40;

Citation cite_clue(const Spec& spec, Clue clue) {
  const Model& model = spec.model();
  const auto given = std::ranges::find_if(
      model.givens, [&](const Given& each) { return std::ranges::binary_search(each.cells, clue.variable); });
  const Site& site = *model.origins[given->origin].site;
  return {.file = site.file,
          .line = site.line,
          .text = assignment_text(spec, clue.variable, clue.value),
          .is_clue = true};
}

// Only a start that breaks a constraint has one to blame.
std::optional<ConflictReport> conflict_at_start(const Model& model) {
  MoveEvaluator evaluator(model);
  const std::vector<Int>& start = model.state_space->start;
  const auto broken = evaluator.inside_domains(start) ? evaluator.broken_constraint(start) : std::nullopt;
  if (!broken) return std::nullopt;
  return ConflictReport{{citation_of(model, model.constraints[*broken].origin)}, /*minimal=*/true};
}

}  // namespace

std::optional<ConflictReport> find_conflict(const Session& session) {
  const Options& options = session.options();
  const Request& request = session.request();
  if (!options.explain &&
      (options.format == FormatKind::Json || request.goal == Goal::Count || options.shard))
    return std::nullopt;
  const Spec& spec = session.spec();
  const Model& model = spec.model();
  if (model.state_space) return conflict_at_start(model);
  Conflict conflict;
  try {
    conflict =
        explain(model, model.stated_clues(), request, options.explain ? Effort::Minimal : Effort::Quick);
  } catch (const std::bad_alloc&) {  // That there is no solution is still proved.
    session.console().say("note: the memory limit was reached before a conflict was found");
    return std::nullopt;
  }
  if (!options.explain && conflict.constraints.size() + conflict.clues.size() > kMostMembersUnasked) {
    session.console().say("note: --explain looks for a small set of constraints that cannot all hold");
    return std::nullopt;
  }
  ConflictReport report{.minimal = conflict.minimal, .stopped = options.explain && !conflict.minimal};
  if (const auto variable = conflict.empty_variable) {
    report.members.push_back(
        {.file = session.source().name,
         .text = spec.variable_name(*variable) + " must take a value, but its domain is empty"});
  }
  for (const OriginId origin : conflict.constraints) report.members.push_back(citation_of(model, origin));
  for (const Clue clue : conflict.clues) report.members.push_back(cite_clue(spec, clue));
  return report;
}

}  // namespace btlang::cli
