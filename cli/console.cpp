#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace btlang::cli {
namespace {

constexpr double kSecondsBeforeProgress = 0.5;
constexpr double kSecondsBetweenProgress = 0.1;
constexpr std::string_view kClearLine = "\r\x1b[K";

// A failure here has nowhere to be reported.
void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ExitCode exit_code_of(Status status) {
  if (status == Status::Stopped) return ExitCode::Stopped;
  return status == Status::Unsatisfiable || status == Status::Multiple ? ExitCode::GoalNotMet
                                                                       : ExitCode::GoalMet;
}

Console::Console()
    : has_terminal_(is_smart_terminal(STDERR_FILENO)), next_progress_(kSecondsBeforeProgress) {}

void Console::flush() {
  if (!out().empty()) clear_progress();
  output_.flush();
}

void Console::say(std::string_view line) {
  clear_progress();
  flush();
  write_error_stream(std::string(line) + (line.ends_with('\n') ? "" : "\n"));
}

void Console::say(const Diagnostic& diagnostic) { say(render(diagnostic, wants_colour(STDERR_FILENO))); }

bool Console::wants_progress() const { return has_terminal_ && seconds() >= next_progress_; }

void Console::show_progress(std::string_view line) {
  // A line that wraps could not be drawn over.
  write_error_stream(fmt::format("{}{:.{}}", kClearLine, fmt::format("{:.1f} s  {}", seconds(), line),
                                 terminal_width() - 1));
  shows_progress_ = true;
  next_progress_ = seconds() + kSecondsBetweenProgress;
}

void Console::clear_progress() {
  if (std::exchange(shows_progress_, false)) write_error_stream(kClearLine);
}

double Console::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

const Format& Console::format(FormatKind kind) const {
  return format_of(kind, output_.is_terminal() && wants_colour(STDOUT_FILENO));
}

}  // namespace btlang::cli
