#pragma once

#include <optional>
#include <vector>

#include "runtime/model/solution_checker.hpp"
#include "runtime/search/groups/segments.hpp"
#include "runtime/search/tree/walk.hpp"

namespace btlang {

// A store with the constraints that the Segments leave out, which follows a GroupWalk through its tree.
class OtherConstraints {
 public:
  enum class Effect : std::uint8_t { None, Narrowed, Failed };

  OtherConstraints(const Problem& problem, const Segments& segments);

  // These two give it a state for the first node of the walk's stack. False if there is no solution.
  bool start();
  void start_from(const OtherConstraints& other, std::size_t node);
  // When a node goes on the stack, and when the one at this place comes off.
  void push() { store_.push(); }
  void pop(std::size_t node) { store_.pop_to(static_cast<std::uint32_t>(node + 1)); }

  // Takes from the cells the values that it rules out.
  Effect narrow(Segments::Row& cells, Work& work);
  // Once every cell is fixed, and that has no effect.
  bool accepts(const Segments::Row& cells);

 private:
  // A cell that the store reads, and how far its mask must be shifted up to be the cell's.
  struct Shared {
    std::uint32_t cell;
    std::uint32_t shift;
  };

  PackedStore store_;
  Int base_;
  std::vector<Shared> shared_;
  std::optional<SolutionChecker> checker_;
};

}  // namespace btlang
