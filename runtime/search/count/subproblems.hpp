#pragma once

#include <vector>

#include "runtime/search/count/variable_forest.hpp"

namespace btlang {

// Describes the subproblem under a node of the forest, once all above the node is fixed or free.
//
// A key lists the variables of the subtree that have lost values, and what remains of the constraints that
// enter it, so it is as long as the front and not as the subtree. In a tree whose constraints treat all
// values alike, values are known only by which variables lack them: subproblems that differ by renaming
// values share a key, and values that the same variables lack are tried once.
//
// A long range that is only added is known by its length, and gives up one value at a time. What is left of
// it then meets the same subproblem under another remainder, so a sum costs one step for each remainder.
class Subproblems {
 public:
  struct Way {
    Range range;
    std::uint64_t copies = 1;  // It stands for this many, with equal counts.
  };

  // The store keeps a trail, and is in the state from which the other two were made.
  Subproblems(PackedStore& store, const LiveConstraints& constraints, const VariableForest& forest);

  // After each push, once the store is Stable.
  void note_changes();

  // Two subproblems with one key have the same count.
  std::string_view key_of(std::uint32_t node);

  // The ways to branch on the node that was last given to `key_of`, the first last.
  void add_ways(std::uint32_t node, std::vector<Way>& ways);

 private:
  // All that the variables of one tree can take.
  struct Palette {
    Int base = 0;
    std::vector<Mask> values;
  };

  enum class Kind : std::uint8_t { Domains, Sliding, Lacks };

  void find_palette(std::uint32_t root);
  void list_narrowed(std::uint32_t node);
  [[nodiscard]] bool is_unbroken(std::uint32_t variable) const;
  [[nodiscard]] bool slides(std::uint32_t variable) const;
  void start_key(std::uint32_t node, Kind kind);
  void add_domains(std::uint32_t node);
  void add_domain(std::uint32_t variable);
  bool add_lacks(std::uint32_t node);

  PackedStore* store_;
  const LiveConstraints* constraints_;
  const VariableForest* forest_;
  std::vector<Palette> palettes_;          // For each root. Without values if they are not all alike.
  std::vector<std::uint64_t> full_sizes_;  // For each node: that of its palette, or else of its first domain.
  std::vector<Mask> maybe_narrowed_;       // A bit for each node.

  Key key_;
  std::vector<std::uint32_t> narrowed_;
  // For each value of the palette, a bit for each open variable that is narrowed.
  std::vector<Mask> lacked_by_;
  std::vector<Mask> sorted_lacks_;
  bool by_lacks_ = false;
};

}  // namespace btlang
