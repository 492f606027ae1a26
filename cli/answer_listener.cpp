#include "cli/answer_listener.hpp"

#include <fmt/format.h>

#include "cli/citations.hpp"
#include "runtime/model/evaluator.hpp"

namespace btlang::cli {
namespace {

// Progress does not say which of several objectives its codes belong to.
bool objectives_share_a_scale(const Spec& spec) {
  for (std::size_t position = 1; position < spec.model().objectives.size(); ++position) {
    if (spec.objective_value(position, 1) != spec.objective_value(0, 1)) return false;
  }
  return true;
}

}  // namespace

void AnswerListener::solution(const Solution& solution) {
  session_->guarded([&] {
    Console& console = session_->console();
    writer_.write(solution, console.out());
    if (++solutions_ <= 2) {
      first_two_.push_back(
          {{solution.values.begin(), solution.values.end()}, {solution.moves.begin(), solution.moves.end()}});
    }
    console.flush_when_due();
  });
}

void AnswerListener::progress(const Progress& progress) {
  session_->guarded([&] {
    Console& console = session_->console();
    console.flush();  // A reader of a pipe should not wait for rare solutions to fill the buffer.
    if (console.wants_progress()) console.show_progress(progress_line(progress));
  });
}

std::string AnswerListener::progress_line(const Progress& progress) const {
  const Spec& spec = session_->spec();
  const Statistics& work = progress.statistics;
  std::string line = work.states > 0 ? counted(work.states, "state") : counted(work.nodes, "node");
  if (progress.count > 0 && !progress.best) line += ", " + counted(progress.count, "solution");
  if (progress.best && objectives_share_a_scale(spec))
    line += ", best " + spec.objective_value(0, *progress.best).text();
  if (progress.bound && objectives_share_a_scale(spec))
    line += ", bound " + spec.objective_value(0, *progress.bound).text();
  if (progress.share_done) line += fmt::format(", about {:.1f}% done", 100 * *progress.share_done);
  return line;
}

Report AnswerListener::report_of(Answer answer) const {
  if (const auto& place = writer_.stopped_show()) {
    session_->console().say(to_text(*place) +
                            ": note: `show` was stopped here, so the variables are printed instead");
  }
  Report report = session_->report_of(std::move(answer));
  if (!first_two_.empty() && !session_->spec().model().wishes.empty())
    report.broken = broken_wishes(first_two_[0].values);
  if (report.answer.status == Status::Multiple && first_two_.size() == 2 && !report.is_state_spec)
    report.differences = differences();
  return report;
}

std::vector<Citation> AnswerListener::broken_wishes(std::span<const Int> values) const {
  const Model& model = session_->spec().model();
  std::vector<Term> conditions;
  for (const Wish& wish : model.wishes) conditions.push_back(wish.condition);
  Evaluator holds(model.terms, conditions);
  holds.run(values);
  std::vector<Citation> broken;
  for (std::size_t wish = 0; wish < conditions.size(); ++wish) {
    if (holds[wish] == 0) broken.push_back(citation_of(model, model.wishes[wish].origin));
  }
  return broken;
}

std::vector<Difference> AnswerListener::differences() const {
  std::vector<Difference> found;
  for (const VarArray& array : session_->spec().arrays()) {
    for (std::size_t cell = 0; cell < array.size; ++cell) {
      const Int first = first_two_[0].values[array.first + cell];
      const Int second = first_two_[1].values[array.first + cell];
      if (first != second)
        found.push_back({array.cell_name(cell), array.coding.decode(first), array.coding.decode(second)});
    }
  }
  return found;
}

}  // namespace btlang::cli
