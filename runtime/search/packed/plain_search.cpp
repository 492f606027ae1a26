#include "runtime/search/packed/plain_search.hpp"

#include "runtime/search/packed/exact_cover.hpp"
#include "runtime/search/packed/group_walk.hpp"
#include "runtime/search/packed/lane_walk.hpp"
#include "runtime/search/packed/packed_search.hpp"
#include "runtime/search/packed/store_walk.hpp"
#include "runtime/search/parallel/shards.hpp"

namespace btlang {
namespace {

constexpr Work kWorkBeforeThreads = 2 * kMillisecondOfWork;
constexpr Work kWorkBetweenStopChecks = kMillisecondOfWork;
// Clues or a shard suggest more work to come, which is worth this much preparation.
constexpr Work kWorkWorthRisking = 2 * kMillisecondOfWork;

}  // namespace

std::unique_ptr<Search> make_packed_search(const Problem& problem, const PlainTuning& tuning) {
  return std::make_unique<PlainSearch>(problem, tuning, false);
}

PlainSearch::PlainSearch(const Problem& problem, const PlainTuning& tuning, bool counting)
    : problem_(&problem), tuning_(tuning) {
  job_.counting = counting;
  if (!tuning.vector_walks) return;
  group_walk_ = make_group_walk(problem, tuning.instruction_set);
  if (!group_walk_) work_for_lanes_ = work_to_restate(problem);
}

void PlainSearch::begin(const Request& request, std::span<const Clue> clues) {
  crew_.reset();
  job_.request = &request;
  job_.clues.assign(clues.begin(), clues.end());
  job_.limits.assign(problem_->objectives.size(), kMaxMagnitude);
  job_.demands = 0;
  tally_ = {};
  early_solutions_.clear();
  if (request.shard.count > 1) {
    cubes_ = cubes_of_shard(*problem_, clues, request.shard, request.stop);
  } else {
    cubes_.assign(1, {});
  }
  const bool listing =
      request.goal == Goal::All && problem_->objectives.empty() && !problem_->model->variables.empty();
  const bool shareable = job_.counting || (listing && request.order == SearchOrder::Free);
  crew_at_ = !shareable || request.threads <= 1 ? kNever : tuning_.hasty ? 0 : kWorkBeforeThreads;
  choose_walk();
  cube_ = 0;
  start_cube();
}

// Which solution comes first must not depend on what earlier runs have built.
void PlainSearch::choose_walk() {
  const bool any_order = job_.counting || (job_.request->seed == 0 && problem_->phases.empty());
  lanes_at_ = kNever;
  if (any_order && group_walk_) {
    walk_ = group_walk_.get();
    return;
  }
  if (any_order && work_for_lanes_) {
    const bool promising = !job_.clues.empty() || cubes_.size() > 1;
    const bool at_once = tuning_.hasty || (promising && *work_for_lanes_ <= kWorkWorthRisking) ||
                         (job_.counting && lane_walk_);
    lanes_at_ = *work_for_lanes_;
    if (at_once && take_up_lanes()) return;
  }
  if (!store_walk_) store_walk_ = std::make_unique<StoreWalk>(*problem_, tuning_.always_trail);
  walk_ = store_walk_.get();
}

bool PlainSearch::take_up_lanes() {
  lanes_at_ = kNever;
  if (!lane_walk_) lane_walk_ = make_lane_walk(*problem_, tuning_.instruction_set);
  if (lane_walk_) {
    walk_ = lane_walk_.get();
  } else {
    work_for_lanes_.reset();
  }
  return lane_walk_ != nullptr;
}

void PlainSearch::start_cube() {
  solutions_before_cube_ = tally_.solutions;
  if (cube_ < cubes_.size()) walk_->start(job_, cubes_[cube_]);
}

void PlainSearch::demand(std::size_t rank, Int limit) {
  job_.limits[rank] = std::min(job_.limits[rank], limit);
  ++job_.demands;
}

Outcome PlainSearch::resume(Work until) {
  const StopFlag* stop = job_.request->stop;
  while (stop == nullptr || !stop->raised()) {
    if (cube_ == cubes_.size()) return Outcome::Exhausted;
    if (tally_.work >= until) break;
    // Lanes never restart, and their speed is no help in a hopeless tree.
    if (tally_.work >= lanes_at_ && job_.may_restart() && walk_->is_hopeless(tally_.work))
      lanes_at_ = 2 * tally_.work;
    if (tally_.work >= lanes_at_ && take_up_lanes()) {
      tally_.solutions = solutions_before_cube_;
      start_cube();
    }
    if (!crew_ && tally_.work >= crew_at_ && lanes_at_ == kNever)
      crew_ = std::make_unique<Crew>(*walk_, job_);
    const Outcome outcome =
        crew_ ? crew_->run(tally_, until)
              : walk_->run(tally_, std::min({until, lanes_at_, tally_.work + kWorkBetweenStopChecks}));
    if (outcome == Outcome::Found && is_new_solution()) return outcome;
    if (outcome == Outcome::Exhausted) {
      ++cube_;
      start_cube();
    }
  }
  return Outcome::Paused;
}

bool PlainSearch::is_new_solution() {
  if (lanes_at_ == kNever && early_solutions_.empty()) return true;
  std::vector<Int> values(solution().begin(), solution().end());
  if (lanes_at_ == kNever) return early_solutions_.erase(values) == 0;
  early_solutions_.insert(std::move(values));
  return true;
}

std::optional<double> PlainSearch::share_done() const {
  if (cube_ == cubes_.size()) return 1;
  const double left = std::min(crew_ ? crew_->share_left() : walk_->share_left(), 1.0);
  return (static_cast<double>(cube_) + 1 - left) / static_cast<double>(cubes_.size());
}

}  // namespace btlang
