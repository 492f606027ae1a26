#include "runtime/search/plain/plain_search.hpp"

#include <algorithm>
#include <utility>

#include "runtime/search/dfs/shards.hpp"
#include "runtime/search/plain/packed_search.hpp"

namespace btlang {
namespace {

constexpr Work kWorkBeforeThreads = kMillisecondOfWork;
constexpr std::size_t kMostEarlyValues = 1 << 16;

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
  roster_.begin();
  job_.request = &request;
  job_.clues.assign(clues.begin(), clues.end());
  job_.limits.assign(problem_->objectives.size(), kMaxMagnitude);
  job_.demands = 0;
  is_demand_new_ = false;
  tally_ = {};
  solutions_before_cube_ = 0;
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
  early_solutions_.clear();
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
    if (std::exchange(is_demand_new_, false) && job_.limits[0] < tally_.best) {
      early_solutions_.clear();
      roster_.note_demand(tally_.work);
    }
    if (tally_.work >= roster_.next_change()) roster_.change(tally_.work);
    if (!early_solutions_.empty() && roster_.is_contested() && !roster_.awaits_lanes())
      limit_early_solutions();
    const bool with_threads =
        may_use_threads_ && tally_.work >= work_before_threads_ && !roster_.awaits_lanes();
    const Outcome outcome =
        roster_.current().run(tally_, std::min(until, roster_.next_change()), with_threads);
    if (outcome == Outcome::Found && is_new_solution()) return outcome;
    if (outcome == Outcome::Exhausted) {
      solutions_before_cube_ += roster_.current().solutions();
      ++cube_;
      start_cube();
    }
  }
  return Outcome::Paused;
}

// A long list must take no more memory than a short one.
void PlainSearch::limit_early_solutions() {
  if (early_solutions_.size() * problem_->model->variables.size() < kMostEarlyValues) return;
  roster_.settle_on_fastest();
  std::erase_if(early_solutions_, [&](const auto& early) {
    return std::ranges::find(early.second, &roster_.current()) != early.second.end();
  });
}

bool PlainSearch::is_new_solution() {
  roster_.note_solution();
  if (job_.wants_few() && !job_.has_objectives()) roster_.settle();
  if (!roster_.is_contested() && early_solutions_.empty()) return true;
  std::vector<Int> values(solution().begin(), solution().end());
  if (!roster_.is_contested()) return early_solutions_.erase(values) == 0;
  std::vector<const Entrant*>& finders = early_solutions_[std::move(values)];
  finders.push_back(&roster_.current());
  return finders.size() == 1;
}

std::optional<double> PlainSearch::share_done() const {
  if (cube_ == cubes_.size()) return 1;
  const double left = roster_.share_left();
  return (static_cast<double>(cube_) + 1 - left) / static_cast<double>(cubes_.size());
}

}  // namespace btlang
