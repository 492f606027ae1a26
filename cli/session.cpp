#include "cli/session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "cli/citations.hpp"
#include "cli/support/resources.hpp"
#include "lang/data/data.hpp"
#include "runtime/model/gmp_word.hpp"

namespace btlang::cli {
namespace {

constexpr double kSlowBuildSeconds = 3;
// A thread's stack and heap count against the memory limit.
constexpr std::size_t kLeastMemoryForThread = std::size_t{32} << 20U;

Goal goal_of(StatedGoal goal) {
  switch (goal) {
    case StatedGoal::All: return Goal::All;
    case StatedGoal::Count: return Goal::Count;
    case StatedGoal::Unique: return Goal::Unique;
    default: return Goal::One;
  }
}

void check_standard_input_is_read_once(const Options& options) {
  const auto readers = std::ranges::count(options.settings, "@-", &Setting::text) +
                       std::ranges::count(options.data_files, "-") + std::ranges::count(options.files, "-") +
                       (options.each == "-" ? 1 : 0);
  if (readers > 1) throw Error("standard input can be read only once");
}

// A reader of JSON would keep only one of two equal keys.
void check_keys_differ_in_json(const Spec& spec) {
  for (const VarArray& array : spec.arrays()) {
    for (std::size_t axis = 0; axis < array.axes.size(); ++axis) {
      if (!array.axes[axis].keys.as_range()) std::ignore = array.json_keys(axis);
    }
  }
}

}  // namespace

Session::Session(Options options, Console& console)
    : options_(std::move(options)), console_(&console), interruption_(options_.time_limit) {
  request_.goal = options_.goal.value_or(Goal::One);
  request_.memory_limit = limit_memory(options_.memory_limit);
  request_.threads =
      static_cast<unsigned>(std::clamp<std::size_t>(request_.memory_limit / kLeastMemoryForThread, 1,
                                                    options_.threads ? *options_.threads : usable_cores()));
  request_.seed = options_.seed.value_or(0);
  request_.shard = options_.shard.value_or(Shard{});
  request_.report_subsolvers = options_.stats;
  request_.stop = &interruption_.flag();
}

void Session::build() {
  check_standard_input_is_read_once(options_);
  const std::string& path = options_.files[0];
  prepare_to_leave_stuck_building();
  try {
    source_ = {file_label(path), read_text_file(path)};
    spec_.emplace(source_, read_inputs());
  } catch (const Error&) {
    throw_if_raised(request_.stop);  // Stopping makes a read that waits for input fail.
    throw;
  }
  interruption_.end_building();
  build_seconds_ = console_->seconds();
  if (source_.text.find_first_not_of(" \t\n") == std::string::npos)
    console_->say(Diagnostic{.message = "this file is empty", .place = Place{source_.name}, .warning = true});
  for (const Diagnostic& warning : spec_->warnings()) console_->say(warning);
  settle_goal();
  const bool may_show = request_.goal != Goal::Count || !spec_->model().objectives.empty();
  if (options_.format == FormatKind::Json && may_show) check_keys_differ_in_json(*spec_);
}

void Session::prepare_to_leave_stuck_building() {
  const std::string closing =
      options_.format == FormatKind::Json ? R"({"status": "stopped", "count": "0"})" : verdict(report_of({}));
  interruption_.leave_stuck_building_by([this, output = closing + "\n"] {
    write_all(STDOUT_FILENO, output);
    if (const Span* const statement = statement_being_built_) {
      const fmt::format_int line(statement->line());
      for (const std::string_view part : {std::string_view(statement->source->name), std::string_view(":"),
                                          std::string_view(line.data(), line.size()), kStillBuildingNote}) {
        write_all(STDERR_FILENO, part);
      }
    }
    write_all(STDERR_FILENO, "stopped while the model was being built\n");
    _exit(static_cast<int>(ExitCode::Stopped));
  });
}

Inputs Session::read_inputs() {
  Inputs inputs{.settings = options_.settings,
                .stop = &interruption_.spec_flag(),
                .progress = [this](const Place& place) { watch_building(place); },
                .running = &statement_being_built_};
  for (const std::string& path : options_.data_files) {
    Value values = parse_json(read_text_file(path), file_label(path));
    if (!values.is(Kind::Map)) {
      throw Error(Place{file_label(path)}, "--data takes a JSON object whose keys name params",
                  "to give this file's value to one param, use -D NAME=@" + path);
    }
    inputs.data.push_back({file_label(path), std::move(values)});
  }
  return inputs;
}

void Session::watch_building(const Place& place) {
  if (spec_) return;  // It is a `show` that takes long.
  const std::string line = to_text(Place{place.file, place.line});
  ++samples_by_line_[line];
  if (console_->seconds() > kSlowBuildSeconds && !std::exchange(said_slow_, true)) {
    const auto costliest =
        std::ranges::max_element(samples_by_line_, {}, [](const auto& entry) { return entry.second; });
    console_->say(costliest->first + ": note: building the model is slow, and this line takes the most time");
  }
  if (console_->wants_progress()) console_->show_progress("building the model, at " + line);
}

void Session::settle_goal() {
  request_.goal = options_.goal.value_or(options_.limit ? Goal::All : goal_of(spec_->goal()));
  request_.optimise = options_.goal != Goal::One;
  request_.limit = options_.limit;
}

Solver& Session::solver() {
  return solver_ ? *solver_ : solver_.emplace(spec_->model(), *options_.parameters);
}

Report Session::report_of(Answer answer) const {
  Report report{.goal = request_.goal, .answer = std::move(answer), .seconds = console_->seconds()};
  if (!spec_) return report;
  report.is_state_spec = spec_->model().state_space.has_value();
  if (!request_.optimise) return report;
  report.objective = objective_of(*spec_, report.answer.objectives);
  if (report.answer.bound && report.answer.status == Status::Stopped) {
    report.bound = Value::number(spec_->objective_value(0, *report.answer.bound));
  }
  return report;
}

ExitCode Session::finish(const Report& report) {
  interruption_.end_building();  // Building may be what was stopped.
  const Answer& answer = report.answer;
  console_->format(options_.format).report(report, console_->out());
  if (answer.status == Status::Stopped) {
    const Statistics& work = answer.statistics;
    const std::string done =
        report.is_state_spec ? counted(work.states, "state") : counted(work.nodes, "node");
    say_why_stopped(answer.out_of_memory, work.nodes + work.states > 0 ? " and " + done : "");
  }
  say_statistics(answer.statistics, answer.subsolvers);
  for (const auto [name, count] : answer.rewrites)
    console_->say(fmt::format("presolve applied {} in {}", name, counted(gmp_word(count), "place")));
  return exit_code_of(answer.status);
}

void Session::say_why_stopped(bool out_of_memory, std::string_view detail) {
  const std::string_view cause = out_of_memory               ? "at the memory limit"
                                 : interruption_.timed_out() ? "at the time limit"
                                                             : "on request";
  console_->say(fmt::format("stopped {} after {:.2f} s{}", cause, console_->seconds(), detail));
}

void Session::say_statistics(const Statistics& statistics, std::span<const SubsolverReport> subsolvers) {
  if (!options_.stats) return;
  std::string text = fmt::format("nodes     {}\nfailures  {}\nrestarts  {}\n", statistics.nodes,
                                 statistics.failures, statistics.restarts);
  if (statistics.states > 0) text += fmt::format("states    {}\n", statistics.states);
  console_->say(text + fmt::format("building  {:.4f} s\nsolving   {:.4f} s\nmemory    {:.1f} MB",
                                   build_seconds_, console_->seconds() - build_seconds_,
                                   static_cast<double>(peak_memory()) / (1 << 20)));
  if (!subsolvers.empty()) console_->say(subsolver_table(subsolvers));
}

}  // namespace btlang::cli
