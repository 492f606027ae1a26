#include "runtime/goal/goal_driver.hpp"

#include <algorithm>

#include "runtime/model/gmp_word.hpp"

namespace btlang {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{50};

std::uint64_t solutions_wanted(const Request& request) {
  if (request.goal == Goal::One) return 1;
  if (request.goal == Goal::Unique) return 2;
  return request.goal == Goal::All ? request.limit.value_or(UINT64_MAX) : UINT64_MAX;
}

}  // namespace

void add_report(std::vector<SubsolverReport>& reports, const SubsolverReport& more) {
  const auto same = std::ranges::find(reports, more.name, &SubsolverReport::name);
  if (same == reports.end()) return reports.push_back(more);
  *same = {more.name, same->work + more.work, same->solutions + more.solutions, same->bounds + more.bounds,
           same->proofs + more.proofs};
}

GoalDriver::GoalDriver(const Request& request, Listener& listener)
    : request_(&request),
      listener_(&listener),
      wanted_(solutions_wanted(request)),
      work_left_(request.work_limit) {}

bool GoalDriver::show(const Solution& solution) {
  if (!counts()) listener_->solution(solution);
  if (request_->optimise) answer_.objectives.assign(solution.objectives.begin(), solution.objectives.end());
  answer_.count = gmp_word(++shown_);
  return shown_ < wanted_;
}

void GoalDriver::improve(const Solution& solution) {
  best_ = Best{{solution.values.begin(), solution.values.end()},
               {solution.objectives.begin(), solution.objectives.end()},
               {solution.moves.begin(), solution.moves.end()}};
  answer_.objectives = best_->objectives;
  listener_->improvement(solution);
}

void GoalDriver::show_best() {
  if (!best_) return;
  listener_->solution({best_->values, best_->objectives, best_->moves});
  answer_.objectives = best_->objectives;
  if (answer_.count == 0) answer_.count = 1;
}

void GoalDriver::set_bound(Int bound, std::size_t rank) {
  rank_ = rank;
  bound_ = bound;
  if (rank == 0) answer_.bound = bound;
}

void GoalDriver::check_in(std::optional<double> share_done) {
  if (work_left_ == 0) throw Stopped{};
  throw_if_raised(request_->stop);
  const auto now = std::chrono::steady_clock::now();
  if (!last_progress_) last_progress_ = now;
  if (now - *last_progress_ < kProgressInterval) return;
  last_progress_ = now;
  const bool is_improving = best_ && answer_.count == 0;
  listener_->progress({answer_.statistics, answer_.count,
                       is_improving ? std::optional(best_->objectives[rank_]) : std::nullopt,
                       answer_.count == 0 ? bound_ : std::nullopt, share_done});
}

void GoalDriver::conclude() {
  answer_.bound.reset();
  answer_.exhausted = counts() || answer_.count < gmp_word(wanted_);
  if (answer_.exhausted && answer_.count == 0) {
    answer_.status = Status::Unsatisfiable;
    answer_.objectives.clear();
  } else if (request_->goal == Goal::Unique) {
    answer_.status = answer_.count == 1 ? Status::Unique : Status::Multiple;
  } else {
    answer_.status = answer_.objectives.empty() ? Status::Solved : Status::Optimal;
  }
}

// Where there is a solution there is an optimal one, so a count is then at least 1.
void GoalDriver::conclude_early() {
  if (counts() || shown_ == 0) show_best();
}

}  // namespace btlang
