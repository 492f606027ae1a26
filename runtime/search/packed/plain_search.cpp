#include "runtime/search/packed/plain_search.hpp"

#include <utility>

#include "runtime/search/packed/packed_search.hpp"
#include "runtime/search/parallel/shards.hpp"

namespace btlang {
namespace {

constexpr Work kWorkBeforeThreads = kMillisecondOfWork;
constexpr Work kWorkBetweenStopChecks = kMillisecondOfWork;

}  // namespace

std::unique_ptr<Search> make_packed_search(const Problem& problem, const PlainTuning& tuning) {
  return std::make_unique<PlainSearch>(problem, tuning, false);
}

PlainSearch::PlainSearch(const Problem& problem, const PlainTuning& tuning, bool counting)
    : problem_(&problem),
      work_before_threads_(tuning.hasty ? 0 : kWorkBeforeThreads),
      roster_(problem, tuning) {
  job_.counting = counting;
}

void PlainSearch::begin(const Request& request, std::span<const Clue> clues) {
  crew_.reset();
  job_.request = &request;
  job_.clues.assign(clues.begin(), clues.end());
  job_.limits.assign(problem_->objectives.size(), kMaxMagnitude);
  job_.demands = 0;
  is_demand_new_ = false;
  tally_ = {};
  early_solutions_.clear();
  if (request.shard.count > 1) {
    cubes_ = cubes_of_shard(*problem_, clues, request.shard, request.stop);
  } else {
    cubes_.assign(1, {});
  }
  // A crew holds solutions back, which a later demand might rule out.
  const bool listing = request.goal == Goal::All && request.order == SearchOrder::Free &&
                       problem_->objectives.empty() && !problem_->model->variables.empty();
  may_use_threads_ = request.threads > 1 && (job_.counting || listing);
  cube_ = 0;
  start_cube();
}

void PlainSearch::start_cube() {
  solutions_before_cube_ = tally_.solutions;
  if (cube_ < cubes_.size()) roster_.start(job_, cubes_[cube_], tally_.work);
}

void PlainSearch::demand(std::size_t rank, Int limit) {
  job_.limits[rank] = std::min(job_.limits[rank], limit);
  ++job_.demands;
  is_demand_new_ = true;
}

Outcome PlainSearch::resume(Work until) {
  while (!job_.stopped()) {
    if (cube_ == cubes_.size()) return Outcome::Exhausted;
    if (tally_.work >= until) break;
    if (std::exchange(is_demand_new_, false) && job_.limits[0] < tally_.best)
      roster_.note_demand(tally_.work);
    if (tally_.work >= roster_.next_change() && roster_.change(tally_.work))
      tally_.solutions = solutions_before_cube_;
    const Outcome outcome = run_walk(until);
    if (outcome == Outcome::Found && is_new_solution()) return outcome;
    if (outcome == Outcome::Exhausted) {
      ++cube_;
      start_cube();
    }
  }
  return Outcome::Paused;
}

Outcome PlainSearch::run_walk(Work until) {
  if (!crew_ && may_use_threads_ && tally_.work >= work_before_threads_ &&
      roster_.next_change() == Roster::kNever) {
    crew_ = std::make_unique<Crew>(roster_.walk(), job_);
  }
  if (crew_) return crew_->run(tally_, until);
  return roster_.walk().run(tally_,
                            std::min({until, roster_.next_change(), tally_.work + kWorkBetweenStopChecks}));
}

bool PlainSearch::is_new_solution() {
  const bool may_come_again = roster_.note_solution();
  if (!may_come_again && early_solutions_.empty()) return true;
  std::vector<Int> values(solution().begin(), solution().end());
  return may_come_again ? early_solutions_.insert(std::move(values)).second
                        : early_solutions_.erase(values) == 0;
}

std::optional<double> PlainSearch::share_done() const {
  if (cube_ == cubes_.size()) return 1;
  const double left = crew_ ? std::min(crew_->share_left(), 1.0) : roster_.share_left();
  return (static_cast<double>(cube_) + 1 - left) / static_cast<double>(cubes_.size());
}

}  // namespace btlang
