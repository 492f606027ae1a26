#include "runtime/local_search/cooling.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace btlang::local {
namespace {

constexpr std::uint64_t kSamples = 400;
constexpr double kFirstCooling = 0.75;
constexpr std::size_t kMostFirstSteps = 60;
constexpr std::size_t kQuenchSteps = 2;
constexpr double kGrowth = 1.7;
constexpr double kLeastRange = 2;
constexpr double kQuench = 0.5;
constexpr double kReachBeyondReadings = 1.25;

}  // namespace

const Cooling::Draws* Cooling::exponential_draws() {
  static const Draws kTable = [] {
    Draws draws;
    for (std::size_t at = 0; at < kDraws; ++at)
      draws[at] = -std::log((static_cast<float>(at) + 0.5F) / kDraws);
    return draws;
  }();
  return &kTable;
}

void Cooling::sample(double change) {
  if (change != 0) temperature_ += (std::abs(change) - temperature_) / static_cast<double>(++rises_);
  is_sampling_ = ++samples_ < kSamples;
}

double Cooling::temperature_at(double share) const {
  const auto is_above = [&](const Reading& reading) { return reading.rate > share * highest_rate_; };
  const auto above = static_cast<std::size_t>(std::ranges::count_if(readings_, is_above));
  if (above == 0) return readings_.front().temperature * kReachBeyondReadings;
  if (above == readings_.size()) return readings_.back().temperature / kReachBeyondReadings;
  return readings_[above].temperature;
}

Cooling::Event Cooling::next_step() {
  const double rate =
      static_cast<double>(std::exchange(uphill_, 0)) / static_cast<double>(std::exchange(moves_, 0));
  readings_.push_back({temperature_, rate});
  const bool is_first = factor_ == 0;
  if (is_first) highest_rate_ = std::max(highest_rate_, rate);
  const auto is_frozen = [&](const Reading& reading) {
    return reading.rate <= plan_.cold_share * highest_rate_;
  };
  const bool goes_on =
      is_first ? readings_.size() < kMostFirstSteps && std::ranges::count_if(readings_, is_frozen) < 3
               : readings_.size() < kSteps + kQuenchSteps;
  if (goes_on) {
    temperature_ *= is_first ? kFirstCooling : readings_.size() < kSteps ? factor_ : kQuench;
    return Event::Cooled;
  }
  const double cold = temperature_at(plan_.cold_share);
  temperature_ = std::max(temperature_at(plan_.hot_share), kLeastRange * cold);
  factor_ = std::pow(cold / temperature_, 1.0 / (kSteps - 1));
  step_length_ = static_cast<std::uint64_t>(static_cast<double>(step_length_) * kGrowth);
  readings_.clear();
  return Event::Reheated;
}

}  // namespace btlang::local
