#pragma once

#include <memory>

#include "runtime/search/batch/round.hpp"
#include "runtime/search/tree/walk.hpp"

namespace btlang::batch {

// The nodes that wait at each level of a Program's tree. The first of them may be a batch in hand, whose
// values are being tried.
class NodeStack {
 public:
  explicit NodeStack(InstructionSet set) : set_(set), loop_(round_loop_for(set)) {}

  // Empties it. The Program outlives its use.
  void lay_out(const Program& program);
  void add_root() { levels_[0].nodes = 1; }

  [[nodiscard]] std::uint32_t nodes(std::size_t level) const { return levels_[level].nodes; }
  [[nodiscard]] bool has_batch(std::size_t level) const { return levels_[level].batch != 0; }
  // With those in hand counted by the share of their values that is still to try.
  [[nodiscard]] double nodes_left(std::size_t level) const;

  // Tries one more value for each node in hand, or takes a new batch. The next level must hold less than one.
  // True if that was the last round of a window.
  bool run_round(std::size_t level, Tally& tally);
  // Between two windows.
  void skip_windows(std::size_t level, std::size_t count);
  // The work of a round for each node, and of each child, when batches are full.
  [[nodiscard]] double work_per_try(std::size_t level) const { return costs_[level].per_try; }
  [[nodiscard]] double work_per_child(std::size_t level) const { return costs_[level].per_child; }

  void copy_node(std::size_t level, std::uint32_t from, std::uint32_t to);
  void keep_first(std::size_t level, std::uint32_t nodes) { levels_[level].nodes = nodes; }
  // Takes the last node of the last level.
  void take_solution(std::span<Int> values);
  // Moves half of a level's nodes to a stack that is empty, and laid out alike. False if there is only one.
  bool share(std::size_t level, NodeStack& taker);

 private:
  struct Waiting {
    std::uint32_t nodes = 0;
    std::uint32_t batch = 0;
    std::uint32_t window = 0;
    bool is_window_open = false;
  };

  struct Cost {
    double per_round = 0;
    double per_try = 0;
    double per_child = 0;
  };

  [[nodiscard]] std::span<Lanes> columns_of(std::size_t level) const;
  void erase(std::size_t level, std::uint32_t first, std::uint32_t end);

  InstructionSet set_;
  RoundLoop loop_;
  const Program* program_ = nullptr;
  std::unique_ptr<Lanes[]> columns_;  // Left untouched, so that only the levels reached take memory.
  Column column_count_ = 0;
  std::vector<Waiting> levels_;
  std::vector<Cost> costs_;
};

}  // namespace btlang::batch
