#include <cstdlib>
#include <new>

#include "cli/jobs.hpp"

namespace btlang::cli {
namespace {

ExitCode run_job(Session& session) {
  const Options& options = session.options();
  session.build();
  if (options.check) return check(session);
  if (options.generate) return generate_puzzles(session);
  return options.each ? solve_each(session) : solve(session);
}

ExitCode run_job_until_stopped(Session& session) {
  Answer nothing;
  try {
    return run_job(session);
  } catch (const BuildStopped& stopped) {
    session.console().say(to_text(stopped.place).append(kStillBuildingNote));
  } catch (const Stopped&) {
    // There is no place to name.
  } catch (const std::bad_alloc&) {
    nothing.out_of_memory = true;
    std::string& out = session.console().out();
    out.erase(out.rfind('\n') + 1);  // Half a line would spoil the closing one.
  }
  return session.finish(session.report_of(nothing));
}

ExitCode run(int argc, const char* const* argv, Console& console, std::optional<Session>& session) {
  Options options = parse_options(argc, argv);
  if (options.reply) {
    console.out() += *options.reply;
    return ExitCode::GoalMet;
  }
  return options.merge ? merge(options, console)
                       : run_job_until_stopped(session.emplace(std::move(options), console));
}

ExitCode fail(Console& console, const Diagnostic& diagnostic) {
  try {
    console.say(diagnostic);
  } catch (const WriteError&) {  // The output is lost too; the first error matters more.
    console.say(diagnostic);
  }
  return ExitCode::Error;
}

ExitCode run_and_report(int argc, const char* const* argv, Console& console,
                        std::optional<Session>& session) {
  try {
    const ExitCode code = run(argc, argv, console, session);
    console.clear_progress();
    console.flush();
    return code;
  } catch (const Error& error) {
    return fail(console, error.diagnostic());
  } catch (const std::bad_alloc&) {
    console.say("stopped at the memory limit");
    return ExitCode::Stopped;
  } catch (const std::exception& error) {
    return fail(console, {error.what()});
  }
}

}  // namespace
}  // namespace btlang::cli

int main(int argc, char** argv) {
  btlang::cli::Console console;
  std::optional<btlang::cli::Session> session;
  // Leaves without destroying the session, since freeing a large model piece by piece takes long.
  std::exit(static_cast<int>(btlang::cli::run_and_report(argc, argv, console, session)));
}
