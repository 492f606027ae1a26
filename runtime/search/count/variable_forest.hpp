#pragma once

#include <vector>

#include "runtime/search/count/live_constraints.hpp"

namespace btlang {

// The open variables as trees, such that each constraint lies along one path from a root. Once the variables
// above them are fixed, subtrees side by side are independent. Nodes are listed with each before its subtree.
class VariableForest {
 public:
  struct Node {
    std::uint32_t variable = 0;
    std::uint32_t end = 0;  // Just past its subtree.
    std::uint32_t root = 0;
    bool only_needs_one = false;  // It and its subtree never tell solutions apart.
    // The constraints with a remainder that join its subtree to the nodes above.
    std::vector<std::uint32_t> entering;
  };

  VariableForest(const Domains& domains, const LiveConstraints& constraints);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes_.size()); }
  const Node& operator[](std::uint32_t node) const { return nodes_[node]; }
  // For a variable that was open.
  [[nodiscard]] std::uint32_t node_of(std::uint32_t variable) const { return node_of_[variable]; }

  [[nodiscard]] double subproblems() const { return subproblems_; }

  // False if the lists of entering constraints would be too long, and so are not complete.
  [[nodiscard]] bool has_short_fronts() const { return has_short_fronts_; }

 private:
  std::vector<std::uint32_t> place_nodes(std::span<const std::uint32_t> order,
                                         std::span<const std::uint32_t> parents);
  void list_entering(const LiveConstraints& constraints, std::span<const std::uint32_t> parents);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> node_of_;
  double subproblems_ = 0;
  bool has_short_fronts_ = true;
};

}  // namespace btlang
