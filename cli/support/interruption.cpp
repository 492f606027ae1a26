#include "cli/support/interruption.hpp"

#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <ctime>

namespace btlang::cli {
namespace {

// A signal handler has no other way to its object.
std::atomic<Interruption*> current = nullptr;

// Programs such as timeout send one signal twice, which must not count as an impatient user.
constexpr long kRepeatMilliseconds = 500;
constexpr double kLongestSeconds = 1e9;
// In processor time, so that a busy machine does not cut them short.
constexpr long kBuildingGraceMicroseconds = 100'000;
constexpr long kShowingGraceMicroseconds = 500'000;

long milliseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

void set_timer(int clock, long microseconds) {
  const itimerval timer{.it_value = {.tv_sec = microseconds / 1'000'000,
                                     .tv_usec = static_cast<suseconds_t>(microseconds % 1'000'000)}};
  setitimer(clock, &timer, nullptr);
}

}  // namespace

Interruption::Interruption(std::optional<double> seconds) {
  current = this;
  // Without SA_RESTART, so that a read that waits for input ends too.
  struct sigaction action{};
  action.sa_handler = handle;
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) sigaction(signal, &action, nullptr);
  if (seconds)
    set_timer(ITIMER_REAL, std::max(1L, static_cast<long>(std::min(*seconds, kLongestSeconds) * 1e6)));
}

Interruption::~Interruption() {
  set_timer(ITIMER_REAL, 0);
  set_timer(ITIMER_PROF, 0);
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, SIG_DFL);
  current = nullptr;
}

void Interruption::handle(int signal) {
  Interruption& self = *current;
  if (signal == SIGALRM) {
    self.timed_out_ = true;
  } else if (self.first_interrupt_milliseconds_ == 0) {
    self.first_interrupt_milliseconds_ = milliseconds_now();
  } else if (milliseconds_now() - self.first_interrupt_milliseconds_ > kRepeatMilliseconds) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  self.flag_.raise();
  if (self.building_) self.spec_flag_.raise();
  if (self.in_grace_.exchange(true)) return;
  std::signal(SIGPROF, end_grace);
  set_timer(ITIMER_PROF, self.building_ ? kBuildingGraceMicroseconds : kShowingGraceMicroseconds);
}

void Interruption::leave_stuck_building_by(std::function<void()> leave) {
  leave_ = std::move(leave);
  can_leave_ = true;
}

void Interruption::end_grace(int /*signal*/) {
  Interruption& self = *current;
  self.spec_flag_.raise();
  if (self.building_ && self.can_leave_) self.leave_();
}

}  // namespace btlang::cli
