#include <fmt/format.h>

#include "cli/answer_listener.hpp"
#include "cli/conflict.hpp"
#include "cli/html/page_file.hpp"
#include "cli/jobs.hpp"
#include "cli/shard_stamp.hpp"
#include "cli/trace_writer.hpp"

namespace btlang::cli {
namespace {

Stepping stepping_of(const Options& options) { return options.plain ? Stepping::Plain : Stepping::Informed; }

// A trace would spoil JSON or CSV, so beside them it goes to standard error.
bool trace(Session& session, const Step& step) {
  Console& console = session.console();
  session.guarded([&] {
    std::string aside;
    write_step(session.spec(), step, session.options().format == FormatKind::Text ? console.out() : aside);
    aside.empty() ? console.flush_when_due() : console.say(aside);
  });
  return true;
}

Answer search(Session& session, Listener& listener) {
  const Options& options = session.options();
  const Model& model = session.spec().model();
  try {
    if (!options.plain && !options.trace) return session.solver().solve(session.request(), listener);
    const StepObserver observer = [&](const Step& step) { return trace(session, step); };
    return solve_stepwise(model, session.request(), model.stated_clues(), stepping_of(options), listener,
                          options.trace ? observer : nullptr);
  } catch (const NegativeCost& error) {
    const Site& site = *model.origins[error.origin].site;
    throw Error(Place{site.file, site.line, site.column}, error.what());
  }
}

void write_page(const Session& session, const Report& report, const AnswerListener& listener) {
  std::string summary;
  const bool is_listed = report.goal == Goal::All || report.goal == Goal::Count;
  if (is_listed && report.answer.status != Status::Stopped && report.answer.count > 0)
    summary = counted(report.answer.count, "solution") + "\n";
  if (report.goal != Goal::Count || summary.empty()) text_format(/*colour=*/false).report(report, summary);
  if (summary.empty()) summary = "solved\n";
  summary.pop_back();
  const Spec& spec = session.spec();
  const PageContents contents{&session.source(),           summary,           listener.first_solution(),
                              spec.model().stated_clues(), session.request(), stepping_of(session.options())};
  replace_file(*session.options().html, make_page(spec, contents));
}

// What someone reading text or CSV should know, though it is no part of the answer.
void add_remarks(const Session& session, const Report& report) {
  const Answer& answer = report.answer;
  if (const auto shard = session.options().shard) {
    session.console().say(fmt::format("this is only part {} of {}; --merge joins the parts' --json outputs",
                                      shard->index + 1, shard->count));
  } else if (report.goal == Goal::All && exit_code_of(answer.status) == ExitCode::GoalMet &&
             session.console().has_terminal()) {
    session.console().say(counted(answer.count, "solution") +
                          (answer.exhausted ? "" : "; there may be more"));
  }
}

}  // namespace

ExitCode solve(Session& session) {
  const Options& options = session.options();
  if (options.html) check_page_file(*options.html);
  AnswerListener listener(session);
  Answer answer = search(session, listener);
  session.rethrow_failure();
  Report report = listener.report_of(std::move(answer));
  if (report.answer.status == Status::Unsatisfiable) report.conflict = find_conflict(session);
  if (options.shard)
    report.shard = to_value(stamp_of(session.spec(), session.request(), report.answer, listener.solutions()));
  const ExitCode code = session.finish(report);
  if (options.format != FormatKind::Json) add_remarks(session, report);
  session.console().flush();
  if (options.html) write_page(session, report, listener);
  return code;
}

}  // namespace btlang::cli
