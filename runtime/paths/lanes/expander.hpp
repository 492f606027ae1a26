#pragma once

#include <optional>

#include "runtime/paths/lanes/lane_machine.hpp"

namespace btlang::paths {

// Whether some move's cost is not known to be at least 0.
bool may_cost_below_zero(const Model& model);

// The moves, constraints and target of a Model, for packed states that stand one after the other.
class Expander {
 public:
  // Enough states to share the costs of a call, and few enough for their successors to stay in the cache.
  static constexpr std::size_t kBatch = 4 * kLanes;

  // Unless it keeps costs, each move costs 1.
  Expander(const Model& model, MemoryBudget& budget, bool keeps_costs, InstructionSet set);
  Expander(const Expander&) = delete;
  Expander& operator=(const Expander&) = delete;

  [[nodiscard]] const StateLayout& layout() const { return layout_; }

  // Where the open moves lead, in the order of the moves for each state, which counts from `first_source`.
  // The result lasts until the next call. Throws NegativeCost.
  const Successors& expand(const Word* states, std::size_t count, std::uint32_t first_source = 0);

  // Calls `visit` with the position of each state that meets the target.
  template <class Visit>
  void for_each_target(const Word* states, std::size_t count, Visit visit) {
    for (std::size_t first = 0; first < count; first += kLanes) {
      const Word hits = target_.test(states + first * layout_.words(), std::min(kLanes, count - first));
      for_each_bit(hits, [&](std::size_t lane) { visit(first + lane); });
    }
  }

 private:
  const StateSpace* space_;
  StateLayout layout_;
  bool checks_costs_;
  LaneMachine moves_;
  LaneMachine target_;
  std::optional<LaneMachine> constraints_;
  Successors successors_;
};

}  // namespace btlang::paths
