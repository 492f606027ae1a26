#pragma once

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
  // Raised with flag(), but only until end_building(). What shows the best solution so far can use it.
  [[nodiscard]] const StopFlag& building_flag() const { return building_flag_; }
  void end_building() { building_ = false; }

  [[nodiscard]] bool timed_out() const { return timed_out_; }

 private:
  static void handle(int signal);

  StopFlag flag_;
  StopFlag building_flag_;
  std::atomic<bool> building_ = true;
  std::atomic<bool> timed_out_ = false;
  std::atomic<long> first_interrupt_milliseconds_ = 0;
};

}  // namespace btlang::cli
