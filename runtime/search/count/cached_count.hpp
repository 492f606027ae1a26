#pragma once

#include <deque>
#include <optional>

#include "runtime/runtime.hpp"
#include "runtime/search/count/count_cache.hpp"
#include "runtime/search/count/subproblems.hpp"
#include "runtime/search/random.hpp"

namespace btlang {

// Model counting by AND/OR search with caching (Dechter and Mateescu, 2007), along a VariableForest. It adds
// over a variable's values, multiplies over independent subtrees, and remembers each subtree's count.
class CachedCount {
 public:
  // The store keeps a trail, and is Stable with the job's clues and limits. It, the cubes and the cache
  // outlive this. Counts that share a cache take the ways in different orders, given different seeds, and so
  // do each other's work.
  CachedCount(PackedStore& store, std::span<const Cube> cubes, CountCache& cache, std::uint64_t seed);

  // Goes on until the store's work reaches `until`. True once the count is complete.
  bool run(Work until);

  // A lower bound until then.
  [[nodiscard]] mpz_class count() const;
  // About how many solutions and failures a search without any of this would have met so far.
  [[nodiscard]] double leaves() const;
  // A rough upper bound, from the shape of the constraints alone.
  [[nodiscard]] double subproblems() const { return forest_.subproblems(); }
  [[nodiscard]] double share_done() const;
  [[nodiscard]] Statistics statistics() const { return statistics_; }

 private:
  enum class Next : std::uint8_t { EnterCube, Propagate, Subtree, Way };

  // Subtrees side by side, from `node` to `end`. Unless it is the last frame and the next step is Subtree, it
  // is branching on `node`.
  struct Frame {
    std::uint32_t node = 0;
    std::uint32_t end = 0;
    Amount product;             // Over the subtrees before `node`.
    Amount sum;                 // Over the ways that are done.
    std::uint64_t copies = 1;   // Those of the way in hand.
    std::size_t first_way = 0;  // In `ways_`.
    std::size_t way_count = 0;
    std::string key;
  };

  [[nodiscard]] Frame& top() { return frames_[depth_ - 1]; }
  [[nodiscard]] std::size_t branching_depth() const { return next_ == Next::Subtree ? depth_ - 1 : depth_; }

  void enter_cube();
  void settle(bool consistent);
  void take_subtree();
  void leave_frame();
  void take_way();

  PackedStore* store_;
  std::span<const Cube> cubes_;
  LiveConstraints constraints_;
  VariableForest forest_;
  Subproblems subproblems_;
  CountCache* cache_;
  std::optional<RandomDraws> random_;  // Nothing for seed 0.

  Next next_ = Next::EnterCube;
  std::size_t cube_ = 0;
  Amount total_;              // Over the cubes that are done.
  std::deque<Frame> frames_;  // Those beyond `depth_` are kept for their memory.
  std::size_t depth_ = 0;
  std::vector<Subproblems::Way> ways_;
  Statistics statistics_;
};

}  // namespace btlang
