#pragma once

#include <unordered_set>

#include "runtime/model/move_evaluator.hpp"

namespace btlang::paths {

// Judges a sequence of moves by the Model alone. What it shares with the one before is not judged again.
class PathChecker {
 public:
  explicit PathChecker(const Model& model);
  PathChecker(const PathChecker&) = delete;
  PathChecker& operator=(const PathChecker&) = delete;

  [[nodiscard]] bool start_is_allowed() const { return start_is_allowed_; }

  // Throws NegativeCost, and Overflow for a cost that does not fit.
  bool accepts(std::span<const std::uint32_t> moves);

  // Of the path last accepted.
  [[nodiscard]] std::span<const Int> states() const { return values_; }
  [[nodiscard]] Int cost() const { return checked(costs_.back()); }

 private:
  // Treats a position on the path as the state there.
  struct ByState {
    const PathChecker* checker;
    std::size_t operator()(std::size_t position) const;
    bool operator()(std::size_t first, std::size_t second) const;
  };

  [[nodiscard]] std::span<const Int> state(std::size_t position) const {
    return states().subspan(position * width_, width_);
  }
  void shorten_to(std::size_t steps);
  bool extend(std::uint32_t move);

  const StateSpace* space_;
  std::size_t width_;
  MoveEvaluator evaluator_;
  bool start_is_allowed_;
  std::vector<std::uint32_t> moves_;
  std::vector<Int> values_;
  std::vector<Wide> costs_{0};
  std::unordered_set<std::size_t, ByState, ByState> visited_;
};

}  // namespace btlang::paths
