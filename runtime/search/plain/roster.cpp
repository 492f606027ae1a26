#include "runtime/search/plain/roster.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/search/dfs/store_walk.hpp"

namespace btlang {
namespace {

// Clues or a shard suggest more work to come, which is worth this much preparation.
constexpr Work kWorkWorthRisking = 2 * kMillisecondOfWork;
constexpr Work kShortestTurn = 500'000;
constexpr Work kHastyTurn = 100;
constexpr Work kWorkToEarnLongShot = 2;  // In times its preparation.
constexpr std::uint64_t kShortList = 1000;

constexpr double kLeastShareToRestart = 0.7;
constexpr double kLeastWeight = 1.0 / 32;
// A long shot is favoured only if it expects to finish within this many times the work so far.
constexpr double kHorizonForFew = 16;
constexpr double kHorizonForAll = 4000;

unsigned bit_of(WalkKind kind) { return 1U << static_cast<unsigned>(kind); }

// Without a forecast, only running can mend a walk's estimate.
double weight_of(const Entrant& entrant, double work_to_beat, double most) {
  const double lead = (work_to_beat + 1) / (entrant.work_left() + 1);
  return std::clamp(lead * lead, entrant.has_forecast() ? 0 : kLeastWeight, most);
}

}  // namespace

Roster::Roster(const Problem& problem, const PlainTuning& tuning)
    : problem_(&problem), tuning_(tuning), walks_(problem, tuning), narrower_(problem) {}

bool Roster::enter(WalkKind kind) {
  tried_ |= bit_of(kind);
  Entrant* const entrant = walks_.get(kind);
  if (entrant == nullptr || !entrant->start(*job_, cube_)) return false;
  places_.push_back({entrant, kind});
  return true;
}

void Roster::start(const Job& job, std::span<const Range> cube, Work now) {
  job_ = &job;
  cube_ = cube;
  places_.clear();
  tried_ = 0;
  narrower_.start();
  cube_began_ = now;
  next_change_ = kNever;
  awaits_lanes_ = false;
  may_restart_ = false;
  const Request& request = *job.request;
  const bool is_stated = request.order == SearchOrder::Stated && !problem_->phases.empty();
  const bool any_order = job.counting || (request.seed == 0 && !is_stated);
  any_order ? enter_first() : static_cast<void>(enter(WalkKind::Store));
  const auto [entrant, kind] = places_[0];
  current_ = entrant;
  const bool is_fastest = kind == WalkKind::Lane || (kind == WalkKind::Group && walks_.has_only_groups());
  if (!any_order || !tuning_.store_walk || (is_fastest && !job.wants_few())) return;
  awaits_lanes_ = !job.wants_few() && kind == WalkKind::Store && walks_.preparation(WalkKind::Lane) != kNever;
  next_change_ =
      awaits_lanes_ ? walks_.preparation(WalkKind::Lane) : now + (tuning_.hasty ? kHastyTurn : kShortestTurn);
}

// Which solution comes first must not depend on what earlier jobs have built.
void Roster::enter_first() {
  if (enter(WalkKind::Group)) return;
  const bool promising =
      (!job_->clues.empty() || !cube_.empty()) && walks_.preparation(WalkKind::Lane) <= kWorkWorthRisking;
  const bool lanes_at_once =
      tuning_.hasty || !tuning_.store_walk || promising || (job_->counting && walks_.is_made(WalkKind::Lane));
  if (lanes_at_once && enter(WalkKind::Lane)) return;
  // A count's demands come after its start.
  const bool awaits_demands = job_->counting && job_->has_objectives();
  if (!tuning_.store_walk && !awaits_demands && (enter(WalkKind::FilteredLane) || enter(WalkKind::Batch)))
    return;
  enter(WalkKind::Store);
}

bool Roster::enter_if_due(WalkKind kind, Work now, Work earned) {
  if ((tried_ & bit_of(kind)) != 0 || walks_.preparation(kind) == kNever) return false;
  const Work price = tuning_.hasty ? 0
                                   : walks_.preparation(kind) *
                                         (Place{nullptr, kind}.is_long_shot() ? kWorkToEarnLongShot : 1);
  if (earned >= price) return enter(kind);
  next_change_ = std::min(next_change_, now + (price - earned));
  return false;
}

void Roster::admit(Work now) {
  const Work elapsed = now - cube_began_;
  if (job_->wants_few()) {
    enter_if_due(WalkKind::Store, now, elapsed);
    enter_if_due(WalkKind::Lane, now, elapsed);
  } else if (enter_if_due(WalkKind::Lane, now, now)) {
    std::erase_if(places_, [](Place place) { return place.kind == WalkKind::Store; });
  }
  awaits_lanes_ = false;
  if (walks_.preparation(WalkKind::Lane) != kNever) return;
  for (const WalkKind kind : {WalkKind::Store, WalkKind::FilteredLane, WalkKind::Batch})
    enter_if_due(kind, now, elapsed);
}

// A batch walk prunes only by the limits that it started with, and its forecast is for those.
void Roster::plan_for_demands(Work now) {
  const auto place = std::ranges::find(places_, WalkKind::Batch, &Place::kind);
  if (place == places_.end()) {
    demands_planned_for_ = job_->demands;
    planned_at_ = now;
    return;
  }
  const Work pause = std::max(now / 4, kWorkToEarnLongShot * walks_.preparation(WalkKind::Batch));
  if (demands_planned_for_ == job_->demands || !may_restart_ ||
      place->entrant->share_left() < kLeastShareToRestart || (now < planned_at_ + pause && !tuning_.hasty))
    return;
  places_.erase(place);
  tried_ &= ~bit_of(WalkKind::Batch);
  demands_planned_for_ = job_->demands;
  planned_at_ = now;
}

void Roster::change(Work now) {
  next_change_ = kNever;
  plan_for_demands(now);
  admit(now);
  current_ = places_[0].entrant;
  if (places_.size() == 1) return;
  const Work elapsed = now - cube_began_;
  const Work turn = tuning_.hasty ? kHastyTurn : std::max(kShortestTurn, elapsed / 32);
  next_change_ = now + turn;
  const bool wants_few = job_->wants_few() || may_restart_ ||
                         (!job_->counting && job_->request->limit.value_or(UINT64_MAX) <= kShortList);
  const std::vector<double> weights = wants_few ? weights_for_few(elapsed) : weights_for_all(elapsed);
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t at = 0; at < places_.size(); ++at) {
    Entrant& entrant = *places_[at].entrant;
    const double debt = static_cast<double>(entrant.spent() + (entrant.has_forecast() ? turn : 0)) /
                        (tuning_.hasty ? 1 : weights[at]);
    if (debt < least) current_ = &entrant;
    least = std::min(least, debt);
  }
}

// Of those that propagate, the one that expects to be done first gets twice the time of another.
std::vector<double> Roster::weights_for_few(Work elapsed) const {
  const auto pace = [](Place place) {
    return place.is_long_shot()
               ? -1
               : (1 - place.entrant->share_left()) / static_cast<double>(place.entrant->spent() + 1);
  };
  const Entrant* const fastest = std::ranges::max_element(places_, {}, pace)->entrant;
  std::vector<double> weights;
  for (const Place place : places_) {
    weights.push_back(
        place.is_long_shot()
            ? weight_of(*place.entrant, kHorizonForFew * static_cast<double>(elapsed), 1 / kLeastWeight)
        : place.entrant == fastest ? 2
                                   : 1);
  }
  return weights;
}

std::vector<double> Roster::weights_for_all(Work elapsed) const {
  const double horizon = kHorizonForAll * static_cast<double>(elapsed);
  double best = std::numeric_limits<double>::infinity();
  for (const Place place : places_) {
    const double left = place.entrant->work_left();
    if (!place.is_long_shot() || left <= horizon) best = std::min(best, left);
  }
  std::vector<double> weights;
  for (const Place place : places_) {
    weights.push_back(place.is_long_shot()  ? weight_of(*place.entrant, std::min(best, horizon), 1)
                      : std::isfinite(best) ? weight_of(*place.entrant, best, 1)
                                            : 1);
  }
  return weights;
}

void Roster::settle() {
  std::erase_if(places_, [&](Place place) { return place.entrant != current_; });
  next_change_ = kNever;
  awaits_lanes_ = false;
}

void Roster::settle_on_fastest() {
  const auto pace = [](Place place) {
    return static_cast<double>(place.entrant->solutions()) / static_cast<double>(place.entrant->spent() + 1);
  };
  current_ = std::ranges::max_element(places_, {}, pace)->entrant;
  settle();
}

void Roster::note_demand(Work& work) {
  may_restart_ = !job_->counting;
  if (job_->counting || job_->request->order != SearchOrder::Free) return;
  std::optional<Problem> narrowed = narrower_.narrowed(*job_, cube_, work);
  if (!narrowed) return;
  narrowed_walk_.take(nullptr);
  narrowed_ = std::move(narrowed);
  narrowed_walk_.take(std::make_unique<StoreWalk>(*narrowed_, tuning_.always_trail));
  narrowed_walk_.start(*job_, cube_);
  current_ = &narrowed_walk_;
  std::erase_if(places_, [](Place place) { return place.kind == WalkKind::Store; });
  places_.insert(places_.begin(), {current_, WalkKind::Store});
}

std::uint64_t Roster::solutions() const {
  std::uint64_t most = 0;
  for (const Place place : places_) most = std::max(most, place.entrant->solutions());
  return most;
}

// A forecast tells how far the run has come even while that walk waits for its turn.
double Roster::share_left() const {
  double spent = 1;
  for (const Place place : places_) spent += static_cast<double>(place.entrant->spent());
  double left = 1;
  for (const auto [entrant, kind] : places_) {
    left = std::min(
        left, entrant->has_forecast() ? 1 - spent / (spent + entrant->work_left()) : entrant->share_left());
  }
  return left;
}

}  // namespace btlang
