#pragma once

#include <algorithm>

#include "runtime/local_search/network/network.hpp"

namespace btlang::local {

// What a unit of penalty counts for in an annealer's objective. At regular moments each broken constraint
// gets more weight, and if there is none the price falls. Each constraint then costs just enough to hold
// most of the time, and the search can cross what it forbids.
class PenaltyPrice {
 public:
  explicit PenaltyPrice(std::size_t variables)
      : interval_(std::clamp<std::size_t>(variables / 2, 100, 5000)) {}

  void start(double temperature) { scale_ = value_ = kFirstPrice * temperature; }
  [[nodiscard]] double value() const { return value_ * urgency_; }
  // Counts one move.
  bool is_due() { return --moves_left_ == 0; }

  // `unit` is the weight that the constraint had at first.
  [[nodiscard]] double raised(double weight, double unit) const {
    return std::min(weight * (1 + rise_), unit * kWidestRange * scale_ / value_);
  }
  [[nodiscard]] double rescaled(double weight, double unit) const {
    return std::max(weight * kRescaling, unit / kWidestRange);
  }

  // Changes the weights of the network's rules. True if all other weights must now be `rescaled` too.
  bool review(Network& network, bool others_hold, bool is_ending) {
    moves_left_ = interval_;
    for (const NodeId rule : network.broken())
      network.set_weight(rule, raised(network.node(rule).weight, network.unit_weight(rule)));
    const bool holds = others_hold && network.broken().empty();
    // A cycle must end on a solution, so near its end all that is broken gets dearer together.
    urgency_ = !is_ending ? 1 : holds ? urgency_ : std::min(urgency_ * (1 + kStep), kWidestRange);
    rise_ = is_ending ? kEndingRise : kRise;
    if (holds && !is_ending) value_ *= 1 - kStep;
    if (value_ > scale_ * kRescaling) return false;
    value_ /= kRescaling;
    for (const NodeId rule : network.rules())
      network.set_weight(rule, rescaled(network.node(rule).weight, network.unit_weight(rule)));
    return true;
  }

 private:
  static constexpr double kFirstPrice = 4;  // In temperatures.
  static constexpr double kStep = 0.02;
  static constexpr double kRise = 0.007;
  static constexpr double kEndingRise = 0.03;
  static constexpr double kWidestRange = 1e5;
  static constexpr double kRescaling = 1.0 / 16;

  std::size_t interval_;
  std::size_t moves_left_ = interval_;
  double rise_ = 0;
  double urgency_ = 1;
  double scale_ = 1;
  double value_ = 1;
};

}  // namespace btlang::local
