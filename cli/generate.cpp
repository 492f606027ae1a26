#include <fmt/format.h>

#include <random>

#include "cli/jobs.hpp"
#include "cli/open_given.hpp"
#include "cli/print/json_format.hpp"
#include "runtime/generate/generate.hpp"

namespace btlang::cli {
namespace {

std::string why_not_all(Generated outcome, const Given& given, std::uint64_t made) {
  switch (outcome) {
    case Generated::NoSolution: return "no puzzle can be made: the spec has no solution, even without clues";
    case Generated::Undetermined:
      return fmt::format(
          "no puzzle has exactly one solution: with all of `{}` filled in, other variables can still differ",
          given.name);
    default:
      return fmt::format("found only {}; this spec seems to have no more", counted(made, "different puzzle"));
  }
}

}  // namespace

ExitCode generate_puzzles(Session& session) {
  const Options& options = session.options();
  const Model& model = session.spec().model();
  const OpenGiven given(session, "--generate");
  Request request = session.request();
  // Someone who asks again wants new puzzles.
  if (!options.seed) request.seed = std::random_device()();
  Console& console = session.console();
  std::uint64_t made = 0;
  const Generated outcome =
      generate(model, given.position, *options.generate, request, [&](std::span<const Clue> clues) {
        session.guarded([&] {
          std::string line;
          given.format.write_puzzle(clues, line);
          if (options.format == FormatKind::Json) {
            append_json(record({{"puzzle", Value::string(line)}}), console.out());
          } else {
            console.out() += line;
          }
          console.out() += '\n';
          console.flush();
          ++made;
          if (console.wants_progress())
            console.show_progress(fmt::format("{} of {} puzzles", made, *options.generate));
        });
      });
  session.rethrow_failure();
  if (options.stats)
    console.say(fmt::format("seed      {}\nseconds   {:.4f}", request.seed, console.seconds()));
  if (outcome == Generated::All) return ExitCode::GoalMet;
  if (outcome == Generated::Stopped) {
    session.say_why_stopped(/*out_of_memory=*/!session.stop().raised(), " and " + counted(made, "puzzle"));
    return ExitCode::Stopped;
  }
  console.say(why_not_all(outcome, model.givens[given.position], made));
  return ExitCode::GoalNotMet;
}

}  // namespace btlang::cli
