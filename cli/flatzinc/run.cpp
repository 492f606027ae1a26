#include "cli/flatzinc/run.hpp"

#include <fmt/format.h>

#include <chrono>

#include "cli/flatzinc/solution_printer.hpp"
#include "lang/data/data.hpp"

namespace btlang::flatzinc {
namespace {

using Clock = std::chrono::steady_clock;

enum class Ending : std::uint8_t {
  Open,      // It found what was asked for, or was stopped.
  Complete,  // There is no other solution, or no better one.
  Narrowed,  // As Complete, but only within the reach given to unbounded variables.
};

class Run {
 public:
  Run(const Options& options, const StopFlag& stop) : options_(options), stop_(stop) {}

  Ending solve() {
    program_ = parse({file_label(options_.file), read_text_file(options_.file)}, &stop_);
    optimising_ = program_.objective.has_value();
    outputs_ = program_.outputs;
    TranslationOptions translating{.listing = lists(), .stop = &stop_};
    while (true) {
      infer_bounds(program_);
      const Translation translation = translate(program_, translating);
      if (translation.narrowed && printed_ > 0) return Ending::Narrowed;
      if (!translation.narrowed) program_ = {};
      const Answer answer = search(translation);
      const bool complete = answer.status == Status::Optimal || answer.status == Status::Unsatisfiable ||
                            (lists() && answer.exhausted);
      if (!complete) return Ending::Open;
      if (!translation.narrowed) return Ending::Complete;
      if (answer.status == Status::Optimal && magnitude(answer.objectives[0]) < kInfinity - 1) {
        // Asking for a better value often bounds every variable, and then the search can settle it.
        ask_for_better_than(answer.objectives[0]);
      } else if (printed_ > 0 || std::exchange(translating.reach, kMaxMagnitude) == kMaxMagnitude) {
        return Ending::Narrowed;
      }
    }
  }

  void print_status(Ending ending) {
    if (ending == Ending::Complete) {
      out_.text() += printed_ > 0 ? "==========\n" : "=====UNSATISFIABLE=====\n";
    } else if (printed_ == 0) {
      out_.text() += "=====UNKNOWN=====\n";
    }
    out_.flush();
    if (out_of_memory_) fmt::print(stderr, "stopped at the memory limit\n");
    if (ending != Ending::Narrowed) return;
    fmt::print(
        stderr, "{}",
        render({.message = "an integer variable has no bounds, so the search could not cover all its values",
                .hint = "declare bounds, as in `var 0..1000: x`, to get a proof",
                .warning = true}));
  }

  void print_statistics() {
    const auto line = [&](std::string_view name, auto value) {
      out_.text() += fmt::format("%%%mzn-stat: {}={}\n", name, value);
    };
    const auto seconds = [](Clock::duration time) {
      return fmt::format("{:.6f}", std::chrono::duration<double>(time).count());
    };
    line("initTime", seconds(Clock::now() - start_ - searching_));
    line("solveTime", seconds(searching_));
    line("solutions", printed_);
    line("variables", variables_);
    line("nodes", statistics_.nodes);
    line("failures", statistics_.failures);
    line("restarts", statistics_.restarts);
    if (objective_) line("objective", *objective_);
    if (bound_) line("objectiveBound", *bound_);
    out_.text() += "%%%mzn-stat-end\n";
    out_.flush();
  }

 private:
  [[nodiscard]] bool lists() const {
    return !optimising_ && (options_.all || options_.solutions.value_or(1) != 1);
  }

  [[nodiscard]] Request request() const {
    return {.goal = lists() ? Goal::All : Goal::One,
            .limit = options_.solutions == 0 ? std::nullopt : options_.solutions,
            .threads = options_.threads,
            .seed = static_cast<std::uint64_t>(options_.seed),
            .memory_limit = options_.memory_limit,
            .order = options_.free_search ? SearchOrder::Free : SearchOrder::Stated,
            .stop = &stop_};
  }

  Answer search(const Translation& translation) {
    SolutionPrinter printer(outputs_, translation, options_.all || options_.intermediate, out_);
    const Clock::time_point start = Clock::now();
    Answer answer = Solver(translation.model).solve(request(), printer);
    searching_ += Clock::now() - start;
    out_of_memory_ = answer.out_of_memory;
    printed_ += printer.printed();
    variables_ = translation.model.variables.size();
    statistics_.nodes += answer.statistics.nodes;
    statistics_.failures += answer.statistics.failures;
    statistics_.restarts += answer.statistics.restarts;
    if (!answer.objectives.empty()) objective_ = answer.objectives[0];
    bound_ = translation.narrowed ? std::nullopt : answer.bound;
    return answer;
  }

  void ask_for_better_than(Int value) {
    const Domain better = program_.maximize ? Domain(value + 1, kInfinity) : Domain(-kInfinity, value - 1);
    program_.restrict(program_.objective.value(), better);
  }

  const Options& options_;
  const StopFlag& stop_;
  cli::Output out_;
  Program program_;
  std::vector<OutputName> outputs_;
  bool optimising_ = false;
  bool out_of_memory_ = false;
  std::uint64_t printed_ = 0;

  Clock::time_point start_ = Clock::now();
  Clock::duration searching_{};
  std::size_t variables_ = 0;
  Statistics statistics_;
  std::optional<Int> objective_;
  std::optional<Int> bound_;
};

}  // namespace

void run(const Options& options, const StopFlag& stop) {
  Run run(options, stop);
  try {
    run.print_status(run.solve());
  } catch (const Stopped&) {
    run.print_status(Ending::Open);
  }
  if (options.statistics) run.print_statistics();
}

}  // namespace btlang::flatzinc
