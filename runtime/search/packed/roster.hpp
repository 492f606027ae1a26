#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/search/packed/narrower.hpp"
#include "runtime/search/packed/plain_tuning.hpp"
#include "runtime/search/packed/store_walk.hpp"

namespace btlang {

// Which of the walks that fit a Problem is at work on a cube. Each is made when it is first needed.
//
// To see a whole tree, a vector walk is best, and replaces the store's once it has earned its preparation.
// To find a solution or two, the order matters more than the speed, so all of them take turns until one does.
class Roster {
 public:
  static constexpr Work kNever = UINT64_MAX;

  Roster(const Problem& problem, const PlainTuning& tuning);

  // The job and the cube outlive the work on it. Times are the work done on the whole job.
  void start(const Job& job, std::span<const Range> cube, Work now);

  [[nodiscard]] Walk& walk() const { return *runners_[current_].walk; }
  [[nodiscard]] Work next_change() const { return next_change_; }
  [[nodiscard]] double share_left() const;

  // At the next change. True if the cube has started again, so that its solutions will come again too.
  bool change(Work now);

  // After a solution. True if the cube may yet start again.
  bool note_solution();

  // After a demand that rules out every solution found so far, so that the cube may start again.
  void note_demand(Work& work);

 private:
  struct Runner {
    Walk* walk;
    Work spent = 0;
  };

  Walk* store_walk();
  Walk* lane_walk();  // Null if it proves too large.
  void enter(Walk* walk);
  void take_turns(Work now);

  [[nodiscard]] bool has_entered(const std::unique_ptr<Walk>& walk) const;

  const Problem* problem_;
  PlainTuning tuning_;
  std::unique_ptr<Walk> group_walk_;
  std::unique_ptr<Walk> lane_walk_;
  std::unique_ptr<Walk> store_walk_;

  Work work_for_lanes_ = kNever;
  Narrower narrower_;
  std::optional<Problem> narrowed_;  // These two last for one cube.
  std::optional<StoreWalk> narrowed_walk_;

  const Job* job_ = nullptr;
  std::span<const Range> cube_;
  std::vector<Runner> runners_;
  std::size_t current_ = 0;
  Work cube_began_ = 0;
  Work turn_began_ = 0;
  Work next_change_ = kNever;
};

}  // namespace btlang
