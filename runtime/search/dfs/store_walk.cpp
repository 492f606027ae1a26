#include "runtime/search/dfs/store_walk.hpp"

namespace btlang {
namespace {

constexpr Work kWorkPerNode = 40;
constexpr std::uint64_t kFirstPatience = 50;
// A walk that expects to take longer than this loses nothing by starting again.
constexpr double kHopelessWork = 1e12;
constexpr double kLeastShare = 1e-100;

}  // namespace

StoreWalk::StoreWalk(const Problem& problem, bool always_trail)
    : always_trail_(always_trail),
      store_(problem, always_trail),
      brancher_(store_),
      solution_(problem.model->variables.size()) {
  frames_.reserve(solution_.size());
}

void StoreWalk::take_job(const Job& job) {
  job_ = &job;
  brancher_.begin(*job.request, job.counting);
  frames_.clear();
  handed_over_ = 0;
  failures_left_ = 0;
}

void StoreWalk::start(const Job& job, std::span<const Range> cube) {
  take_job(job);
  patience_ = kFirstPatience;
  failures_left_ = job.wants_few && job.request->order == SearchOrder::Free ? patience_ : 0;
  cube_.assign(cube.begin(), cube.end());
  enter_root();
}

void StoreWalk::enter_root() {
  frames_.clear();
  cursor_ = {};
  share_ = 1;
  started_at_ = store_.work();
  next_ = store_.restart(job_->clues, cube_) ? Next::Propagate : Next::Backtrack;
  brancher_.variables().after_restart();
}

// An early wrong choice can bury the walk in a subtree without solutions.
void StoreWalk::restart_if_hopeless() {
  patience_ += patience_ / 4;
  failures_left_ = patience_;
  if (static_cast<double>(store_.work() - started_at_) < kHopelessWork * (1 - share_left())) return;
  brancher_.vary();
  enter_root();
}

Outcome StoreWalk::run(Tally& tally, Work until) {
  const Work before = store_.work();
  if (next_ == Next::LeaveSolution) leave_solution();
  const Outcome outcome = descend(tally, before + (until - std::min(until, tally.work)));
  tally.work += store_.work() - before;
  return outcome;
}

Outcome StoreWalk::descend(Tally& tally, Work until) {
  while (true) {
    if (next_ == Next::Backtrack) {
      if (frames_.size() == handed_over_) return Outcome::Exhausted;
      brancher_.variables().before_pop_to(static_cast<std::uint32_t>(frames_.size()));
      store_.pop_to(static_cast<std::uint32_t>(frames_.size()));
      enter_second_branch(frames_.back());
      frames_.pop_back();
    }
    if (store_.work() >= until) return Outcome::Paused;
    store_.spend(kWorkPerNode);
    const bool within_limits = job_->apply_limits(store_);
    const PackedStore::State state = within_limits ? store_.propagate(until) : PackedStore::State::Failed;
    if (state == PackedStore::State::Paused) return Outcome::Paused;
    ++tally.nodes;
    if (state == PackedStore::State::Failed) {
      if (within_limits) brancher_.variables().learn_from_failure();
      ++tally.failures;
      next_ = Next::Backtrack;
      if (failures_left_ != 0 && --failures_left_ == 0) restart_if_hopeless();
    } else if (const auto choice = brancher_.choose(cursor_)) {
      frames_.push_back({choice->first, share_ * (1 - choice->share), cursor_, choice->only_needs_one});
      share_ *= choice->share;
      store_.push();
      if (!store_.keep(choice->first)) next_ = Next::Backtrack;
    } else {
      ++tally.solutions;
      failures_left_ = 0;
      demands_at_solution_ = job_->limit_version;
      next_ = Next::LeaveSolution;
      if (!job_->counting) break;
      leave_solution();
    }
  }
  for (std::uint32_t variable = 0; variable < solution_.size(); ++variable)
    solution_[variable] = store_.least(variable);
  return Outcome::Found;
}

// A choice's range leaves out some value, so this cannot fail.
void StoreWalk::enter_second_branch(const Frame& frame) {
  cursor_ = frame.cursor;
  share_ = frame.share;
  store_.exclude(frame.tried);
  next_ = Next::Propagate;
}

// Other values of the helper variables are of use only to meet a new demand.
void StoreWalk::leave_solution() {
  if (job_->limit_version == demands_at_solution_) {
    while (!frames_.empty() && frames_.back().only_needs_one) frames_.pop_back();
  }
  next_ = Next::Backtrack;
}

double StoreWalk::share_left() const {
  double share = next_ == Next::Propagate ? share_ : 0;
  for (const Frame& frame : std::span(frames_).subspan(handed_over_)) {
    // Shares dwindle on the way down, and a dive can be millions deep.
    if (frame.share < kLeastShare) break;
    share += frame.share;
  }
  return share;
}

std::unique_ptr<Walk> StoreWalk::twin() const {
  return std::make_unique<StoreWalk>(store_.problem(), always_trail_);
}

bool StoreWalk::hand_over(Walk& twin) {
  if (handed_over_ == frames_.size() || frames_[handed_over_].only_needs_one) return false;
  auto& taker = static_cast<StoreWalk&>(twin);
  taker.take_job(*job_);
  taker.store_.restart_from(store_, static_cast<std::uint32_t>(handed_over_ + 1));
  taker.brancher_.variables().after_restart();
  taker.enter_second_branch(frames_[handed_over_++]);
  return true;
}

}  // namespace btlang
