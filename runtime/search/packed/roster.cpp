#include "runtime/search/packed/roster.hpp"

#include <algorithm>

#include "runtime/search/packed/exact_cover.hpp"
#include "runtime/search/packed/group_walk.hpp"
#include "runtime/search/packed/lane_walk.hpp"

namespace btlang {
namespace {

// Clues or a shard suggest more work to come, which is worth this much preparation.
constexpr Work kWorkWorthRisking = 2 * kMillisecondOfWork;
constexpr Work kShortestTurn = 500'000;
constexpr Work kHastyTurn = 100;

}  // namespace

Roster::Roster(const Problem& problem, const PlainTuning& tuning)
    : problem_(&problem), tuning_(tuning), narrower_(problem) {
  if (tuning.group_walk) group_walk_ = make_group_walk(problem, tuning.instruction_set);
  if (tuning.lane_walk) work_for_lanes_ = work_to_restate(problem).value_or(kNever);
}

Walk* Roster::store_walk() {
  if (!store_walk_) store_walk_ = std::make_unique<StoreWalk>(*problem_, tuning_.always_trail);
  return store_walk_.get();
}

Walk* Roster::lane_walk() {
  if (!lane_walk_ && work_for_lanes_ != kNever)
    lane_walk_ = make_lane_walk(*problem_, tuning_.instruction_set);
  if (!lane_walk_) work_for_lanes_ = kNever;
  return lane_walk_.get();
}

void Roster::enter(Walk* walk) {
  runners_.push_back({walk});
  walk->start(*job_, cube_);
}

bool Roster::has_entered(const std::unique_ptr<Walk>& walk) const {
  return std::ranges::find(runners_, walk.get(), &Runner::walk) != runners_.end();
}

// Which solution comes first must not depend on what earlier jobs have built.
void Roster::start(const Job& job, std::span<const Range> cube, Work now) {
  job_ = &job;
  cube_ = cube;
  runners_.clear();
  narrower_.start();
  current_ = 0;
  cube_began_ = turn_began_ = now;
  next_change_ = kNever;
  const Request& request = *job.request;
  const bool is_stated = request.order == SearchOrder::Stated && !problem_->phases.empty();
  const bool any_order = job.counting || (request.seed == 0 && !is_stated && problem_->objectives.empty());
  if (!any_order) return enter(store_walk());

  const bool promising = (!job.clues.empty() || !cube.empty()) && work_for_lanes_ <= kWorkWorthRisking;
  const bool lanes_at_once = tuning_.hasty || promising || (job.counting && lane_walk_);
  enter(group_walk_                               ? group_walk_.get()
        : lanes_at_once && lane_walk() != nullptr ? lane_walk()
                                                  : store_walk());
  if (job.wants_few()) {
    next_change_ = now + (tuning_.hasty ? kHastyTurn : kShortestTurn);
  } else if (has_entered(store_walk_)) {
    next_change_ = work_for_lanes_;
  }
}

bool Roster::change(Work now) {
  if (job_->wants_few()) {
    take_turns(now);
    return false;
  }
  next_change_ = kNever;
  if (lane_walk() == nullptr) return false;
  runners_.clear();
  enter(lane_walk());
  return true;
}

void Roster::take_turns(Work now) {
  runners_[current_].spent += now - turn_began_;
  if (!has_entered(store_walk_)) enter(store_walk());
  if (!has_entered(lane_walk_) && now - cube_began_ >= work_for_lanes_ && lane_walk() != nullptr)
    enter(lane_walk());
  // The one that expects to be done first gets twice the time of another.
  const auto pace = [](const Runner& runner) {
    return (1 - runner.walk->share_left()) / static_cast<double>(runner.spent + 1);
  };
  const Walk* fastest = std::ranges::max_element(runners_, {}, pace)->walk;
  const auto debt = [&](const Runner& runner) {
    return runner.walk == fastest ? runner.spent / 2 : runner.spent;
  };
  current_ = static_cast<std::size_t>(std::ranges::min_element(runners_, {}, debt) - runners_.begin());
  turn_began_ = now;
  next_change_ = now + (tuning_.hasty ? kHastyTurn : std::max(kShortestTurn, (now - cube_began_) / 32));
}

bool Roster::note_solution() {
  if (!job_->wants_few()) return next_change_ != kNever;
  runners_[0] = runners_[current_];
  runners_.resize(1);
  current_ = 0;
  next_change_ = kNever;
  return false;
}

void Roster::note_demand(Work& work) {
  if (job_->counting || job_->request->order != SearchOrder::Free) return;
  std::optional<Problem> narrowed = narrower_.narrowed(*job_, cube_, work);
  if (!narrowed) return;
  narrowed_walk_.reset();
  narrowed_ = std::move(narrowed);
  runners_.clear();
  enter(&narrowed_walk_.emplace(*narrowed_, tuning_.always_trail));
}

double Roster::share_left() const {
  double left = 1;
  for (const Runner& runner : runners_) left = std::min(left, runner.walk->share_left());
  return left;
}

}  // namespace btlang
