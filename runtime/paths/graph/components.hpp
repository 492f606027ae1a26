#pragma once

#include "runtime/paths/graph/state_graph.hpp"

namespace btlang::paths {

// The strongly connected components that lie between the start and a target. Each comes after those that
// it leads to, so the start's is the last, if there are any.
class Components {
 public:
  static constexpr std::uint32_t kNone = kNoState - 1;

  Components(PathRun& run, const StateGraph& graph);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(first_member_.size() - 1); }
  [[nodiscard]] std::size_t largest() const { return largest_; }
  [[nodiscard]] std::span<const StateId> members(std::uint32_t component) const {
    return {members_.data() + first_member_[component], members_.data() + first_member_[component + 1]};
  }
  // For a state that the start leads to. kNone if it leads to no target.
  [[nodiscard]] std::uint32_t of(StateId state) const { return component_[state]; }
  [[nodiscard]] std::uint32_t position_among_members(StateId state) const { return number_[state]; }

 private:
  void close(const StateGraph& graph, std::span<const StateId> members);

  BigArray<std::uint32_t> component_;
  BigArray<std::uint32_t> number_;  // Until its component is closed: its place among the open states, from 1.
  BigArray<std::uint32_t> first_member_;
  BigArray<StateId> members_;
  std::size_t largest_ = 0;
};

}  // namespace btlang::paths
