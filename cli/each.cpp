#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "cli/jobs.hpp"
#include "cli/line_source.hpp"
#include "cli/puzzle_solver.hpp"
#include "lang/data/data.hpp"

namespace btlang::cli {
namespace {

// Starting threads, each with its own Solver, takes about a millisecond.
constexpr double kSecondsBeforeThreads = 0.002;
// Long enough to hide the cost of handing a batch over, and short enough to keep the threads even.
constexpr double kSecondsForBatch = 0.0005;
constexpr std::size_t kLargestBatch = 256;
constexpr std::size_t kBatchesForThread = 8;
constexpr double kSecondsBetweenFlushes = 0.1;

// Some puzzles on their way from the file to the output.
struct Parcel {
  PuzzleBatch puzzles;
  bool ends_buffer = false;  // Reading on may mean waiting, so what has been solved should be shown.
  std::string text;
  Tally tally;
  double seconds = 0;
};

class PuzzleRun {
 public:
  explicit PuzzleRun(Session& session)
      : session_(&session),
        console_(&session.console()),
        job_(session),
        lines_(*session.options().each, &session.stop()),
        reader_(job_.given.format) {}

  Tally run() {
    const unsigned threads = session_->request().threads;
    solvers_.resize(threads);
    Parcel parcel;
    for (double busy = 0; threads == 1 || busy < kSecondsBeforeThreads; busy += parcel.seconds) {
      if (!read(parcel)) return finish();
      solve(parcel, 0);
      write(parcel);
    }
    run_on_threads(threads);
    return finish();
  }

 private:
  void run_on_threads(unsigned threads) {
    // Parcels leave the pipeline in the order in which they enter, so a ring of them serves.
    std::vector<Parcel> parcels(threads * kBatchesForThread);
    std::size_t entered = 0;
    const auto enter = [&](tbb::flow_control& flow) {
      Parcel& parcel = parcels[entered++ % parcels.size()];
      if (!read(parcel)) flow.stop();
      return &parcel;
    };
    const auto work = [&](Parcel* parcel) {
      solve(*parcel, static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()));
      return parcel;
    };
    const auto leave = [&](Parcel* parcel) { write(*parcel); };
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(static_cast<int>(threads)).execute([&] {
      tbb::parallel_pipeline(parcels.size(),
                             tbb::make_filter<void, Parcel*>(tbb::filter_mode::serial_in_order, enter) &
                                 tbb::make_filter<Parcel*, Parcel*>(tbb::filter_mode::parallel, work) &
                                 tbb::make_filter<Parcel*, void>(tbb::filter_mode::serial_in_order, leave));
    });
  }

  // False when nothing is left to do.
  bool read(Parcel& parcel) {
    parcel.puzzles.clear();
    if (input_ended_ || session_->stop().raised()) return false;
    if (needs_input_ && !lines_.read_more()) {
      if (session_->stop().raised()) return false;
      reader_.finish(parcel.puzzles);
      input_ended_ = true;
    }
    needs_input_ = false;
    for (const std::size_t size = batch_size_; !needs_input_ && parcel.puzzles.entries().size() < size;) {
      const auto line = lines_.buffered_line();
      if (line) reader_.read_line(*line, parcel.puzzles);
      needs_input_ = !line;
    }
    parcel.ends_buffer = needs_input_;
    return true;
  }

  void solve(Parcel& parcel, std::size_t thread) {
    std::unique_ptr<PuzzleSolver>& solver = solvers_[thread];
    if (!solver) solver = std::make_unique<PuzzleSolver>(job_);
    const double start = console_->seconds();
    parcel.text.clear();
    parcel.tally = solver->solve(parcel.puzzles, parcel.text);
    parcel.seconds = console_->seconds() - start;
  }

  void write(const Parcel& parcel) {
    if (total_.stopped) return;  // The output ends at the first puzzle that was not finished.
    total_.add(parcel.tally);
    if (total_.stopped) session_->stop().raise();
    busy_seconds_ += parcel.seconds;
    const double affordable =
        kSecondsForBatch * static_cast<double>(total_.puzzles) / std::max(busy_seconds_, 1e-9);
    batch_size_ = static_cast<std::size_t>(std::clamp<double>(affordable, 1, kLargestBatch));
    console_->out() += parcel.text;
    if (parcel.ends_buffer || console_->seconds() > next_flush_) {
      console_->flush();
      next_flush_ = console_->seconds() + kSecondsBetweenFlushes;
    }
    console_->flush_when_due();
    if (!parcel.ends_buffer && console_->wants_progress())
      console_->show_progress(counted(total_.puzzles, "puzzle"));
  }

  Tally finish() {
    if (!input_ended_ && !std::exchange(total_.stopped, true))
      console_->out() += job_.is_json ? "{\"status\": \"stopped\"}\n" : "stopped\n";
    return total_;
  }

  Session* session_;
  Console* console_;
  PuzzleJob job_;
  std::vector<std::unique_ptr<PuzzleSolver>> solvers_;  // By thread.
  std::atomic<std::size_t> batch_size_ = 1;

  // Only read() uses these.
  LineSource lines_;
  PuzzleReader reader_;
  bool needs_input_ = true;
  bool input_ended_ = false;

  // Only write() uses these.
  Tally total_;
  double busy_seconds_ = 0;
  double next_flush_ = kSecondsBetweenFlushes;
};

}  // namespace

ExitCode solve_each(Session& session) {
  const Tally total = PuzzleRun(session).run();
  if (total.damaged > 0) {
    session.console().say(
        Diagnostic{fmt::format("{} of {} could not be read", total.damaged, counted(total.puzzles, "puzzle")),
                   Place{file_label(*session.options().each)}});
  }
  if (total.puzzles == 0 && !total.stopped) {
    session.console().say(Diagnostic{.message = "this file is empty",
                                     .place = Place{file_label(*session.options().each)},
                                     .warning = true});
  }
  if (total.stopped) session.say_why_stopped(total.out_of_memory, " and " + counted(total.puzzles, "puzzle"));
  session.say_statistics(total.statistics, total.subsolvers);
  if (total.stopped) return ExitCode::Stopped;
  return total.damaged > 0 ? ExitCode::Error : total.unmet > 0 ? ExitCode::GoalNotMet : ExitCode::GoalMet;
}

}  // namespace btlang::cli
