#pragma once

#include <array>
#include <vector>

#include "runtime/local_search/random.hpp"

namespace btlang::local {

// The temperature of simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) for a run of unknown length.
// It cools in cycles, each longer than the last. The first finds how often uphill moves are taken at each
// temperature, and later ones keep to the range in which that rate is useful.
class Cooling {
 public:
  struct Plan {
    std::uint64_t first_step;  // Moves at each temperature of the first cycle.
    // The rates of uphill moves at which a cycle starts and ends, as shares of the highest rate seen.
    double hot_share;
    double cold_share;
  };
  enum class Event : std::uint8_t { None, Cooled, Reheated };

  // The first temperature is the mean of the first few rises that `sample` is given.
  explicit Cooling(Plan plan) : plan_(plan), step_length_(plan.first_step) {}

  [[nodiscard]] bool is_sampling() const { return is_sampling_; }
  void sample(double change);

  [[nodiscard]] double temperature() const { return temperature_; }
  // Whether the cycle is in its last few steps.
  [[nodiscard]] bool is_ending() const { return readings_.size() > kSteps * 7 / 8; }
  // The greatest rise that the next move may bring, by the Metropolis rule.
  double threshold(Random& random) const { return temperature_ * (*draws_)[random.next() % kDraws]; }
  void note_accepted(double change) { uphill_ += change > kNoChange * temperature_ ? 1 : 0; }
  // Counts one move.
  Event tick() { return ++moves_ < step_length_ ? Event::None : next_step(); }

 private:
  static constexpr std::size_t kSteps = 40;
  static constexpr std::size_t kDraws = 4096;
  static constexpr double kNoChange = 1e-6;
  using Draws = std::array<float, kDraws>;

  struct Reading {
    double temperature;
    double rate;
  };

  static const Draws* exponential_draws();
  Event next_step();
  [[nodiscard]] double temperature_at(double share) const;

  Plan plan_;
  const Draws* draws_ = exponential_draws();
  bool is_sampling_ = true;
  std::uint64_t samples_ = 0;
  std::uint64_t rises_ = 0;
  double temperature_ = 1;
  double factor_ = 0;  // 0 during the first cycle.
  std::uint64_t step_length_;
  std::uint64_t moves_ = 0;
  std::uint64_t uphill_ = 0;
  double highest_rate_ = 0;
  std::vector<Reading> readings_;
};

}  // namespace btlang::local
