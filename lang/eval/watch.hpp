#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

namespace btlang {

// Says when long work should look up from what it is doing: about every millisecond, however long its steps
// take, and without reading the clock at each.
class Watch {
 public:
  // Counts a step.
  bool is_due() { return --steps_left_ == 0; }
  // For when the steps may become much longer.
  void look_soon() { steps_left_ = stride_ = 1; }

  // Once it is due. Gives the number of intervals for reports that have ended since the last call.
  std::int64_t look() {
    const Clock::time_point now = Clock::now();
    const bool was_quick = now - std::exchange(last_look_, now) < kLookInterval;
    steps_left_ = stride_ = was_quick ? std::min(2 * stride_, kLongestStride) : 1;
    const std::int64_t intervals = (now - last_report_) / kReportInterval;
    last_report_ += intervals * kReportInterval;
    return intervals;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto kLookInterval = std::chrono::milliseconds(1);
  static constexpr auto kReportInterval = std::chrono::milliseconds(250);
  static constexpr std::uint32_t kLongestStride = 256;

  std::uint32_t stride_ = 1;
  std::uint32_t steps_left_ = 1;
  Clock::time_point last_look_ = Clock::now();
  Clock::time_point last_report_ = last_look_;
};

}  // namespace btlang
