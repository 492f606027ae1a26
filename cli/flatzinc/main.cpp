#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "cli/flatzinc/run.hpp"
#include "cli/support/interruption.hpp"
#include "cli/support/output.hpp"
#include "cli/support/resources.hpp"
#include "lang/error.hpp"

namespace btlang::flatzinc {
namespace {

constexpr int kErrorExit = 2;
constexpr unsigned kMostThreads = 1024;

void declare(CLI::App& app, Options& options) {
  app.add_option("FILE", options.file, "A FlatZinc file, or - for standard input")->required();
  app.add_flag("-a,--all-solutions", options.all, "Print every solution, or each better one");
  app.add_option("-n,--num-solutions", options.solutions, "Print at most this many solutions; 0 means all");
  app.add_flag("-i,--intermediate", options.intermediate, "Print each better solution");
  app.add_flag("-f,--free-search", options.free_search, "Treat the search annotation as only one strategy");
  app.add_option("-p,--parallel", options.threads, "Threads to use")->check(CLI::Range(1U, kMostThreads));
  app.add_option("-r,--random-seed", options.seed, "Seed the random choices");
  app.add_flag("-s,--statistics", options.statistics, "Print statistics");
  app.add_option("-t,--time-limit", options.milliseconds, "Stop after this many milliseconds");
  app.set_version_flag("--version", "fzn-btlang " BTLANG_VERSION);
}

int report(const Diagnostic& error) {
  fmt::print(stderr, "{}", render(error, cli::wants_colour(STDERR_FILENO)));
  return kErrorExit;
}

int run_command(int argc, char** argv) {
  Options options;
  CLI::App app("Solves a FlatZinc model. MiniZinc runs it for `minizinc --solver btlang`.", "fzn-btlang");
  try {
    declare(app, options);
    app.parse(argc, argv);
    options.memory_limit = cli::limit_memory(std::nullopt);
    const double seconds = static_cast<double>(options.milliseconds) / 1000;
    cli::Interruption interruption(seconds > 0 ? std::optional(seconds) : std::nullopt);
    run(options, interruption.flag());
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kErrorExit;
  } catch (const Error& error) {
    return report(error.diagnostic());
  } catch (const std::bad_alloc&) {
    return report({"out of memory"});
  } catch (const std::exception& error) {
    return report({error.what()});
  }
}

}  // namespace
}  // namespace btlang::flatzinc

int main(int argc, char** argv) { return btlang::flatzinc::run_command(argc, argv); }
