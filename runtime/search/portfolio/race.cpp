#include "runtime/search/portfolio/race.hpp"

#include <algorithm>
#include <array>

#include "runtime/search/portfolio/side_by_side.hpp"

namespace btlang {
namespace {

constexpr Work kTurn = kMillisecondOfWork;
constexpr Work kWorkBetweenReports = 50 * kMillisecondOfWork;
constexpr Work kWorkBeforeThreads = 20 * kMillisecondOfWork;
// More learning searches than this mostly repeat each other, and each has a store of its own.
constexpr unsigned kMostLanes = 8;

void add(Statistics& total, const Statistics& part) {
  total.nodes += part.nodes;
  total.failures += part.failures;
  total.restarts += part.restarts;
}

}  // namespace

bool Race::uses_plain() const {
  return request_->shard.count > 1 || engines_->tuning().use != Tuning::Use::LearningOnly;
}

bool Race::visits_all() const {
  return (request_->goal == Goal::Count || request_->goal == Goal::All) &&
         (!request_->optimise || engines_->model().objectives.empty());
}

bool Race::is_over() const {
  return over_.load(std::memory_order_relaxed) || (request_->stop != nullptr && request_->stop->raised()) ||
         ledger_->work + work_.load(std::memory_order_relaxed) >= request_->work_limit;
}

Outcome Race::run(Search* plain, Referee& referee) {
  referee_ = &referee;
  next_report_ = kWorkBetweenReports;
  if (uses_plain()) {
    if (plain == nullptr) return Outcome::Exhausted;
    plain_.search = plain;
    start(plain_);
    run_head_start();
  }
  if (!is_over() && chosen_ == nullptr) run_with_learning();
  if (Runner* const chosen = chosen_; chosen != nullptr) run_lane(std::array{chosen}, UINT64_MAX);
  ledger_->work += work_;
  add(ledger_->statistics, plain_statistics_);
  for (const Statistics& part : learner_statistics_) add(ledger_->statistics, part);
  return outcome_;
}

void Race::run_head_start() {
  constexpr int kMostExtensions = 20;
  const Tuning& tuning = engines_->tuning();
  const std::array runners{&plain_};
  if (request_->shard.count > 1 || tuning.use == Tuning::Use::PlainOnly) return run_lane(runners, UINT64_MAX);
  if (tuning.hasty) return run_lane(runners, 1);
  // About as long as getting ready to learn would take, and longer while it dives without failing.
  const Work length = 2 * kMillisecondOfWork + 300 * engines_->model().terms.size();
  const auto is_diving = [&] {
    return !has_found_ && plain_statistics_.failures < plain_statistics_.nodes / 8;
  };
  run_lane(runners, length);
  for (int extension = 0; extension < kMostExtensions && !over_ && is_diving(); ++extension)
    run_lane(runners, work_ + length);
}

void Race::start(Runner& runner) {
  runner.search->begin(*request_, clues_);
  if (exchange_ && runner.learning != nullptr) runner.learning->share_through(exchange_.get());
  const auto lock = guard();
  referee_->brief(runner);
}

void Race::run_with_learning() {
  // Counting and listing spread the plain search itself over the threads.
  const unsigned lanes = visits_all() ? 1 : std::clamp(request_->threads, 1U, kMostLanes);
  engines_->prepare_learning(lanes, request_->stop);
  if (engines_->learning(0) == nullptr) return end(Outcome::Exhausted, nullptr);
  learners_.resize(lanes);
  learner_statistics_.resize(lanes);
  if (lanes > 1) exchange_ = std::make_unique<ClauseExchange>();
  learners_[0] = {engines_->learning(0), engines_->learning(0), 1};
  start(learners_[0]);
  std::vector<Runner*> runners{learners_.data()};
  if (plain_.search != nullptr) runners.push_back(&plain_);
  plain_.turn = 0;
  run_lane(runners, lanes == 1 ? UINT64_MAX : engines_->tuning().hasty ? 0 : work_ + kWorkBeforeThreads);
  if (!is_over() && chosen_ == nullptr) run_on_threads();
}

void Race::run_on_threads() {
  threaded_ = true;
  const double turn = plain_.turn;
  run_side_by_side(static_cast<unsigned>(learners_.size()), over_, [&](unsigned lane) {
    std::vector<Runner*> runners{&learners_[lane]};
    if (lane != 0) {
      learners_[lane] = {engines_->learning(lane), engines_->learning(lane), lane + 1, turn};
      if (!is_over()) start(learners_[lane]);
    }
    if (lane == 1 && plain_.search != nullptr) runners.push_back(&plain_);
    run_lane(runners, UINT64_MAX);
  });
  threaded_ = false;
}

// Learning weighs 1.
double Race::plain_weight() {
  // Learning visits solutions one by one, so it only wins at that where they are few.
  constexpr double kWhenVisitingAll = 8;
  if (visits_all()) return kWhenVisitingAll;
  const auto lock = guard();
  const bool satisfying = !request_->optimise || engines_->model().objectives.empty();
  const double weight =
      plain_share_.weigh(plain_effort_, share_done_.value_or(0), learning_effort_, satisfying);
  return threaded_ ? 5 * weight : weight;
}

void Race::run_lane(std::span<Runner* const> runners, Work until) {
  const auto is_needed = [&] { return chosen_ == nullptr || (runners.size() == 1 && runners[0] == chosen_); };
  while (!is_over() && work_.load(std::memory_order_relaxed) < until && is_needed()) {
    Runner& runner = **std::ranges::min_element(runners, {}, &Runner::turn);
    const Work before = runner.search->work();
    // Turns lengthen as the race does, so that each search runs from a warm cache.
    const Work length = engines_->tuning().hasty ? 500 : std::clamp(work_ / 32, kTurn, 20 * kTurn);
    take_turn(runner, std::min(length, request_->work_limit -
                                           std::min(request_->work_limit, ledger_->work + work_) + 1));
    if (runners.size() == 1) continue;
    runner.turn += static_cast<double>(runner.search->work() - before + 1) /
                   (runner.learning != nullptr ? 1 : plain_weight());
  }
}

void Race::take_turn(Runner& runner, Work length) {
  Search& search = *runner.search;
  const Work before = search.work();
  Outcome outcome = Outcome::Found;
  while (outcome == Outcome::Found && !over_.load(std::memory_order_relaxed)) {
    referee_->catch_up(runner);
    outcome = search.resume(before + length);
    const auto lock = guard();
    if (over_ || (chosen_ != nullptr && chosen_ != &runner)) break;
    if (outcome == Outcome::Exhausted) end(outcome, &runner);
    if (outcome == Outcome::Found) {
      plain_share_.note_solution(runner.index == 0, plain_effort_, learning_effort_);
      has_found_ = true;
      obey(referee_->found(runner), runner);
    }
    if (outcome == Outcome::Paused) obey(referee_->paused(runner, work_), runner);
    if (search.work() >= before + length) break;
  }
  const auto lock = guard();
  work_.store(work_ + (search.work() - before) + 1, std::memory_order_relaxed);
  const Statistics statistics = search.statistics();
  if (runner.index == 0) {
    plain_statistics_ = statistics;
    plain_effort_ = {search.work(), statistics.failures};
    share_done_ = search.share_done();
  } else {
    learner_statistics_[runner.index - 1] = statistics;
  }
  if (runner.index == 1) learning_effort_ = {search.work(), statistics.failures};
  if (!over_ && work_ >= next_report_) report();
}

void Race::obey(Referee::Call call, Runner& runner) {
  if (call == Referee::Call::Finish) end(Outcome::Found, &runner);
  if (call == Referee::Call::LeaveItToThis && chosen_ == nullptr) chosen_ = &runner;
}

void Race::end(Outcome outcome, Runner* winner) {
  outcome_ = outcome;
  winner_ = winner;
  over_.store(true, std::memory_order_relaxed);
}

void Race::report() {
  next_report_ = work_ + kWorkBetweenReports;
  Progress progress{.statistics = ledger_->statistics};
  add(progress.statistics, plain_statistics_);
  for (const Statistics& part : learner_statistics_) add(progress.statistics, part);
  if (visits_all()) progress.share_done = share_done_;
  referee_->describe(progress);
  listener_->progress(progress);
}

}  // namespace btlang
