#include "runtime/search/plain/entrant.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace btlang {
namespace {

constexpr Work kWorkBetweenStopChecks = kMillisecondOfWork;
// A forecast counts as much as having seen this share of the tree.
constexpr double kShareOfForecast = 0.05;
constexpr double kOverrunForgiven = 4;

}  // namespace

bool Entrant::start(const Job& job, std::span<const Range> cube) {
  // If another walk finished the last cube, this one's threads still hold branches of it.
  if (!std::exchange(is_exhausted_, false)) crew_.reset();
  job_ = &job;
  spent_ = 0;
  solutions_ = 0;
  walk_->start(job, cube);
  return std::isfinite(walk_->expected_work().value_or(0));
}

Outcome Entrant::run(Tally& tally, Work until, bool with_threads) {
  if (with_threads && !crew_) crew_ = std::make_unique<Crew>(*walk_, *job_);
  const Tally before = tally;
  const Outcome outcome = crew_ ? crew_->run(tally, until)
                                : walk_->run(tally, std::min(until, tally.work + kWorkBetweenStopChecks));
  spent_ += tally.work - before.work;
  solutions_ += tally.solutions - before.solutions;
  is_exhausted_ = outcome == Outcome::Exhausted;
  return outcome;
}

double Entrant::share_left() const {
  return std::min(crew_ ? crew_->share_left() : walk_->share_left(), 1.0);
}

double Entrant::work_left() const {
  const double left = share_left();
  const auto spent = static_cast<double>(spent_);
  const std::optional<double> forecast = walk_->expected_work();
  if (!forecast) return left < 1 ? spent * left / (1 - left) : std::numeric_limits<double>::infinity();
  // A sample can miss a whole region of the tree. The further past its forecast, the less a walk is believed.
  const double overrun = spent / (*forecast + kMillisecondOfWork) - kOverrunForgiven;
  return std::max(left * (spent + kShareOfForecast * *forecast) / (1 - left + kShareOfForecast),
                  spent * overrun);
}

}  // namespace btlang
