#pragma once

#include <vector>

#include "runtime/search/dfs/brancher.hpp"
#include "runtime/search/tree/walk.hpp"

namespace btlang {

// The walk that takes any Problem: it tries a range of values, then the rest, and propagates after each.
class StoreWalk final : public Walk {
 public:
  StoreWalk(const Problem& problem, bool always_trail);

  void start(const Job& job, std::span<const Range> cube) override;
  Outcome run(Tally& tally, Work until) override;
  [[nodiscard]] std::span<const Int> solution() const override { return solution_; }
  [[nodiscard]] double share_left() const override;
  [[nodiscard]] std::unique_ptr<Walk> twin() const override;
  bool hand_over(Walk& twin) override;

 private:
  enum class Next : std::uint8_t { Propagate, Backtrack, LeaveSolution };

  // A choice whose second branch is still to come.
  struct Frame {
    Range tried;
    double share = 0;  // That of the second branch.
    Brancher::Cursor cursor;
    bool only_needs_one = false;
  };

  void take_job(const Job& job);
  void enter_root();
  void restart_if_hopeless();
  Outcome descend(Tally& tally, Work until);
  void enter_second_branch(const Frame& frame);
  void leave_solution();

  bool always_trail_;
  PackedStore store_;
  Brancher brancher_;
  const Job* job_ = nullptr;

  Next next_ = Next::Backtrack;
  std::vector<Frame> frames_;    // Frame k was pushed from depth k + 1 of the store.
  std::size_t handed_over_ = 0;  // The first frames, whose second branches are no longer this walk's.
  Brancher::Cursor cursor_;
  double share_ = 0;  // That of the current node.

  // Until its first solution, a walk that looks for only a few may start again.
  Cube cube_;
  Work started_at_ = 0;
  std::uint64_t patience_ = 0;
  std::uint64_t failures_left_ = 0;  // Until it next considers that. 0 for never.

  std::vector<Int> solution_;
  std::uint64_t demands_at_solution_ = 0;
};

}  // namespace btlang
