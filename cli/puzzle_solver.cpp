#include "cli/puzzle_solver.hpp"

#include <fmt/format.h>

#include "cli/citations.hpp"
#include "cli/print/json_format.hpp"

namespace btlang::cli {

void Tally::add(const Tally& more) {
  puzzles += more.puzzles;
  damaged += more.damaged;
  unmet += more.unmet;
  stopped = stopped || more.stopped;
  out_of_memory = out_of_memory || more.out_of_memory;
  statistics += more.statistics;
  for (const SubsolverReport& report : more.subsolvers) add_report(subsolvers, report);
}

PuzzleJob::PuzzleJob(const Session& session)
    : spec(&session.spec()),
      parameters(session.options().parameters.get()),
      given(session, "--each"),
      request(session.request()),
      is_json(session.options().format == FormatKind::Json) {
  if (request.goal == Goal::All) request.goal = Goal::One;
  // The threads share out the puzzles, not each one's search.
  request.memory_limit /= std::exchange(request.threads, 1);
  if (is_json) json_template = SolutionTemplate::make(spec->arrays(), json_format());
}

Tally PuzzleSolver::solve(const PuzzleBatch& batch, std::string& out) {
  Tally tally;
  for (const PuzzleBatch::Entry& entry : batch.entries()) {
    if (entry.error) {
      write_error(*entry.error, out);
      ++tally.damaged;
    } else {
      const Answer answer = solve(batch.clues(entry));
      job_->is_json ? write_json(answer, entry.line, out) : write_text(answer, out);
      tally.statistics += answer.statistics;
      for (const SubsolverReport& report : answer.subsolvers) add_report(tally.subsolvers, report);
      tally.unmet += exit_code_of(answer.status) == ExitCode::GoalNotMet ? 1 : 0;
      tally.stopped = answer.status == Status::Stopped;
      tally.out_of_memory = answer.out_of_memory;
      if (tally.stopped) break;
    }
    ++tally.puzzles;
  }
  return tally;
}

Answer PuzzleSolver::solve(std::span<const Clue> clues) {
  solution_.clear();
  if (job_->request.stop->raised()) return {};
  if (!job_->given.other_clues.empty()) {
    clues_ = job_->given.other_clues;
    clues_.insert(clues_.end(), clues.begin(), clues.end());
    clues = clues_;
  }
  return solver_.solve(job_->request, clues, *this);
}

void PuzzleSolver::solution(const Solution& solution) {
  if (job_->request.goal != Goal::One) return;
  if (!job_->is_json) {
    job_->given.format.write_solution(solution.values, solution_);
  } else if (job_->json_template) {
    job_->json_template->write(solution.values, solution_);
  } else {
    const std::scoped_lock lock(job_->spec_mutex);
    json_format().solution(job_->spec->solution(solution.values), solution_);
  }
}

void PuzzleSolver::write_text(const Answer& answer, std::string& out) const {
  const Goal goal = job_->request.goal;
  if (answer.status == Status::Stopped) {
    out += solution_.empty() ? "stopped" : "stopped; best so far: " + solution_;
  } else if (goal == Goal::Count) {
    out += answer.count.get_str();
  } else if (answer.status == Status::Unsatisfiable) {
    out += "no solution";
  } else {
    out += goal == Goal::Unique ? status_name(answer.status) : solution_;
  }
  out += '\n';
}

void PuzzleSolver::write_json(const Answer& answer, std::uint64_t line, std::string& out) const {
  fmt::format_to(std::back_inserter(out), R"({{"line": {}, "status": "{}", "count": "{}")", line,
                 status_name(answer.status), answer.count.get_str());
  if (job_->request.optimise && !answer.objectives.empty()) {
    const std::scoped_lock lock(job_->spec_mutex);
    out += R"(, "objective": )";
    append_json(objective_of(*job_->spec, answer.objectives), out);
  }
  // The solution is a JSON line of its own, whose field joins these.
  out += solution_.empty() ? "}\n" : ", ";
  if (!solution_.empty()) out.append(solution_, 1);
}

void PuzzleSolver::write_error(const PuzzleError& error, std::string& out) const {
  if (!job_->is_json) {
    out += fmt::format("error: line {}: {}\n", error.line, error.message);
    return;
  }
  out += fmt::format(R"({{"line": {}, "status": "error", "error": )", error.line);
  append_json_string(error.message, out);
  out += "}\n";
}

}  // namespace btlang::cli
