#pragma once

#include <chrono>
#include <string_view>

#include "cli/print/format.hpp"
#include "cli/support/output.hpp"
#include "lang/error.hpp"

namespace btlang::cli {

enum class ExitCode : std::uint8_t { GoalMet, GoalNotMet, Error, Stopped };

ExitCode exit_code_of(Status status);

// Standard output, and standard error with its line of progress.
class Console {
 public:
  Console();

  // The answer's text that is still to be written. Append to it, then call one of the next two.
  std::string& out() { return output_.text(); }
  void flush_when_due() {
    if (output_.is_terminal()) clear_progress();
    output_.flush_when_due();
  }
  void flush();

  // These go to standard error, after all that out() holds.
  void say(std::string_view line);
  void say(const Diagnostic& diagnostic);

  // Whether a line of progress would be shown now: on a terminal, in a long run, and not too often.
  [[nodiscard]] bool wants_progress() const;
  void show_progress(std::string_view line);
  void clear_progress();

  [[nodiscard]] double seconds() const;
  [[nodiscard]] bool has_terminal() const { return has_terminal_; }
  [[nodiscard]] const Format& format(FormatKind kind) const;

 private:
  Output output_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool has_terminal_;
  bool shows_progress_ = false;
  double next_progress_;
};

}  // namespace btlang::cli
