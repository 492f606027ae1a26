#include "runtime/search/portfolio/plain_share.hpp"

#include <algorithm>

namespace btlang {
namespace {

constexpr double kLeast = 0.05;
constexpr double kMost = 3;
// Up to about this much work, plain search is as likely as learning to come upon a solution.
constexpr double kLuckySpell = 100.0 * kMillisecondOfWork;
// Failing this many times as fast as learning earns it an equal share.
constexpr double kSpeedWorthEqualShare = 200;

double failures_per_work(PlainShare::Effort effort) {
  return static_cast<double>(effort.failures + 1) / static_cast<double>(effort.work + 1);
}

}  // namespace

// Only the later half of its run counts, as the easy parts of a tree tend to come first.
double PlainShare::work_left(Milestone now) {
  while (milestones_.size() > 1 && milestones_[1].work <= now.work / 2)
    milestones_.erase(milestones_.begin());
  const Milestone then = milestones_.empty() ? now : milestones_.front();
  milestones_.push_back(now);
  const double pace = (now.share_done - then.share_done) / static_cast<double>(now.work - then.work + 1);
  const double left = std::min((1 - now.share_done) / std::max(pace, 1e-30), 1e18);
  if (promised_end_ != 0 && now.work > promised_end_) trust_ /= 4;
  const Work end = now.work + static_cast<Work>(1.5 * left) + kMillisecondOfWork;
  promised_end_ = promised_end_ < now.work ? end : std::min(promised_end_, std::max(end, 2 * now.work));
  return left;
}

double PlainShare::weigh(Effort plain, double share_done, Effort learning, bool satisfying) {
  const double left = work_left({plain.work, share_done});
  const auto spent = static_cast<double>(plain.work + learning.work);
  const double for_its_estimate = 2 * trust_ * (spent + 10 * kMillisecondOfWork) / (left + 1);
  const double for_its_speed =
      std::min(failures_per_work(plain) / failures_per_work(learning) / kSpeedWorthEqualShare, 0.35);
  const double for_its_luck =
      satisfying ? std::min(16 * for_its_speed, 1.0) / (1 + spent / kLuckySpell / 2) : 0;
  const double for_its_lead = plain.work + learning.work < 3 * led_at_ ? 2 : 0;
  return std::clamp(std::max({for_its_estimate, for_its_speed, for_its_luck, for_its_lead}), kLeast, kMost);
}

void PlainShare::note_solution(bool by_plain_search, Effort plain, Effort learning) {
  // Before that, learning has not had its chance.
  constexpr std::uint64_t kFairStart = 500;
  led_at_ = by_plain_search && learning.failures > kFairStart ? plain.work + learning.work : 0;
}

}  // namespace btlang
