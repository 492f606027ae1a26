#pragma once

#include <functional>
#include <optional>

#include "runtime/model/stop_flag.hpp"

namespace btlang::cli {

// Raises a flag on Ctrl-C, on SIGTERM and at a time limit. Another Ctrl-C a while later ends the process.
// There may be only one at a time.
class Interruption {
 public:
  explicit Interruption(std::optional<double> seconds);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  StopFlag& flag() { return flag_; }
  // Raised with flag() until end_building(), and from then on a little later, which leaves time to show the
  // best solution so far.
  [[nodiscard]] const StopFlag& spec_flag() const { return spec_flag_; }
  void end_building() { building_ = false; }

  // Some building cannot look at a flag, such as a library's reading of a huge file. If it goes on after a
  // stop, a signal handler calls this to end the process.
  void leave_stuck_building_by(std::function<void()> leave);

  [[nodiscard]] bool timed_out() const { return timed_out_; }

 private:
  static void handle(int signal);
  static void end_grace(int signal);

  StopFlag flag_;
  StopFlag spec_flag_;
  std::function<void()> leave_;
  std::atomic<bool> can_leave_ = false;
  std::atomic<bool> in_grace_ = false;
  std::atomic<bool> building_ = true;
  std::atomic<bool> timed_out_ = false;
  std::atomic<long> first_interrupt_milliseconds_ = 0;
};

}  // namespace btlang::cli
