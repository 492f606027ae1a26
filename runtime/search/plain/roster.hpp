#pragma once

#include <optional>
#include <vector>

#include "runtime/search/dfs/narrower.hpp"
#include "runtime/search/plain/walks.hpp"

namespace btlang {

// Which of the walks that fit a Problem is at work on a cube. Each joins once the run has earned its
// preparation, and takes the whole cube, so the first to finish settles it.
//
// To see a whole tree, the one that expects to finish first gets nearly all the time. To find a solution or
// two, the order matters more than the speed, so those that propagate take turns until one does.
class Roster {
 public:
  Roster(const Problem& problem, const PlainTuning& tuning);

  // Before the first cube of a job.
  void begin() { walks_.dismiss_crews(); }
  // The job and the cube outlive the work on it. Times are the work done on the whole job.
  void start(const Job& job, std::span<const Range> cube, Work now);

  [[nodiscard]] Entrant& current() const { return *current_; }
  [[nodiscard]] Work next_change() const { return next_change_; }
  void change(Work now);

  // Whether some solution may still be found by two walks.
  [[nodiscard]] bool is_contested() const { return next_change_ != kNever; }
  // Whether the current walk will soon be dropped for the lanes, and so is not worth threads.
  [[nodiscard]] bool awaits_lanes() const { return awaits_lanes_; }
  // The most that any walk has found.
  [[nodiscard]] std::uint64_t solutions() const;
  [[nodiscard]] double share_left() const;

  // These two leave the cube to one walk: the current one, or the one that finds solutions fastest.
  void settle();
  void settle_on_fastest();

  void note_solution() { may_restart_ = false; }
  // After a demand that rules out every solution found so far, so that the cube may start again.
  void note_demand(Work& work);

 private:
  struct Place {
    Entrant* entrant;
    WalkKind kind;

    // It does not propagate every constraint, and so is either much the faster or hopeless.
    [[nodiscard]] bool is_long_shot() const { return kind >= WalkKind::FilteredLane; }
  };

  bool enter(WalkKind kind);
  void enter_first();
  // Whether it has entered just now. Otherwise it notes when to ask again.
  bool enter_if_due(WalkKind kind, Work now, Work earned);
  void admit(Work now);
  void plan_for_demands(Work now);
  [[nodiscard]] std::vector<double> weights_for_few(Work elapsed) const;
  [[nodiscard]] std::vector<double> weights_for_all(Work elapsed) const;

  const Problem* problem_;
  PlainTuning tuning_;
  Walks walks_;
  Narrower narrower_;
  std::optional<Problem> narrowed_;  // These two last for one cube.
  Entrant narrowed_walk_;

  const Job* job_ = nullptr;
  std::span<const Range> cube_;
  std::vector<Place> places_;
  unsigned tried_ = 0;  // A bit for each kind that has had its chance at this cube.
  Entrant* current_ = nullptr;
  bool awaits_lanes_ = false;
  bool may_restart_ = false;  // Whether demands rule out every solution found so far.
  std::uint64_t demands_planned_for_ = 0;
  Work planned_at_ = 0;
  Work cube_began_ = 0;
  Work next_change_ = kNever;
};

}  // namespace btlang
