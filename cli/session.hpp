#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <optional>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/support/interruption.hpp"
#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace btlang::cli {

inline constexpr std::string_view kStillBuildingNote =
    ": note: the model was still being built, at this line\n";

// What every job on a spec needs: the options, the limits, the spec and a solver for it.
class Session {
 public:
  Session(Options options, Console& console);

  // Reads the spec and its data. Throws Error or Stopped.
  void build();

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] Console& console() const { return *console_; }
  StopFlag& stop() { return interruption_.flag(); }

  // These need build().
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Spec& spec() const { return *spec_; }
  [[nodiscard]] const Request& request() const { return request_; }
  Solver& solver();

  // For the runtime's callbacks, whose threads must not see an exception: one stops the run instead, and
  // rethrow_failure() throws it afterwards.
  template <class Action>
  void guarded(const Action& action) {
    try {
      if (!failure_) action();
    } catch (...) {
      failure_ = std::current_exception();
      stop().raise();
    }
  }
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  [[nodiscard]] Report report_of(Answer answer) const;
  // Prints the report, why the run stopped if it did, and the statistics if they were asked for.
  ExitCode finish(const Report& report);
  void say_why_stopped(bool out_of_memory, std::string_view detail = {});
  void say_statistics(const Statistics& statistics, std::span<const SubsolverReport> subsolvers = {});

 private:
  void prepare_to_leave_stuck_building();
  Inputs read_inputs();
  void watch_building(const Place& place);
  void settle_goal();

  Options options_;
  Console* console_;
  Interruption interruption_;
  Request request_;
  Source source_;
  std::optional<Spec> spec_;
  std::optional<Solver> solver_;
  std::map<std::string, std::size_t> samples_by_line_;  // While building is slow.
  std::atomic<const Span*> statement_being_built_ = nullptr;
  std::exception_ptr failure_;
  bool said_slow_ = false;
  double build_seconds_ = 0;
};

}  // namespace btlang::cli
