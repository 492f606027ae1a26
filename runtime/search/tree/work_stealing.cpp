#include "runtime/search/tree/work_stealing.hpp"

#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "runtime/search/threads.hpp"

namespace btlang {
namespace {

// How long a thread works before it looks for an idle one.
constexpr Work kWorkPerSlice = 20'000;
constexpr std::size_t kMostValuesBuffered = 1 << 16;
constexpr unsigned kMostMembersPerCore = 2;

struct alignas(64) Member {
  Walk* walk = nullptr;
  std::unique_ptr<Walk> twin;
  bool busy = false;
  Tally tally;             // For this round, in which its work is the time since the round began.
  std::vector<Int> found;  // Solutions not yet passed on.
};

}  // namespace

class WorkStealing::Implementation {
 public:
  Implementation(Walk& first, const Job& job)
      : job_(&job),
        threads_(job.request->threads),
        members_(std::min(job.request->threads, kMostMembersPerCore * threads_.count())) {
    members_[0].walk = &first;
  }

  Outcome run(Tally& tally, Work until) {
    if (exhausted_) members_[0].busy = true;
    exhausted_ = false;
    while (!take_solution()) {
      exhausted_ = std::ranges::none_of(members_, &Member::busy);
      if (exhausted_) return Outcome::Exhausted;
      if (tally.work >= until || job_->stopped()) return Outcome::Paused;
      tally += run_round(until - tally.work);
    }
    return Outcome::Found;
  }

  [[nodiscard]] std::span<const Int> solution() const { return solution_; }

  [[nodiscard]] double share_left() const {
    double share = exhausted_ ? members_[0].walk->share_left() : 0;
    for (const Member& member : members_) share += member.busy ? member.walk->share_left() : 0;
    return share;
  }

 private:
  bool take_solution() {
    const auto member =
        std::ranges::find_if(members_, [](const Member& each) { return !each.found.empty(); });
    if (member == members_.end()) return false;
    const std::size_t size = member->walk->solution().size();
    solution_.assign(member->found.end() - static_cast<std::ptrdiff_t>(size), member->found.end());
    member->found.resize(member->found.size() - size);
    return true;
  }

  Tally run_round(Work budget) {
    std::vector<Member*> busy;
    std::unique_lock lock(mutex_);
    idle_.clear();
    for (Member& member : members_) {
      member.tally = {};
      (member.busy ? busy : idle_).push_back(&member);
    }
    idle_count_ = idle_.size();
    budget_ = budget;
    round_over_ = false;
    lock.unlock();
    threads_.execute([&] {
      for (Member* member : busy) spawn(*member);
      tasks_.wait();
    });
    lock.lock();
    Tally total;
    Work longest = 0;
    for (const Member& member : members_) {
      total += member.tally;
      longest = std::max(longest, member.tally.work);
    }
    total.work = longest;
    return total;
  }

  void spawn(Member& member) {
    tasks_.run([this, &member] { work(member); });
  }

  void work(Member& member) {
    // Whoever hands it a branch holds the lock until the member is ready.
    std::unique_lock lock(mutex_);
    lock.unlock();
    Outcome outcome = Outcome::Paused;
    while (outcome != Outcome::Exhausted && !round_over_) {
      if (idle_count_ != 0) share_out(member);
      outcome = member.walk->run(member.tally, member.tally.work + kWorkPerSlice);
      if (outcome == Outcome::Found) {
        member.found.insert(member.found.end(), member.walk->solution().begin(),
                            member.walk->solution().end());
      }
      if (member.tally.work >= budget_ || member.found.size() > kMostValuesBuffered || job_->stopped())
        round_over_ = true;
    }
    lock.lock();
    member.busy = outcome != Outcome::Exhausted;
    if (!member.busy) idle_.push_back(&member);
    idle_count_ = idle_.size();
  }

  void share_out(Member& giver) {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return;
    Member& taker = *idle_.back();
    if (taker.walk == nullptr) {
      taker.twin = giver.walk->twin();
      taker.walk = taker.twin.get();
    }
    if (!giver.walk->hand_over(*taker.walk)) return;
    idle_.pop_back();
    idle_count_ = idle_.size();
    taker.tally.work = giver.tally.work;
    spawn(taker);
  }

  const Job* job_;
  Threads threads_;
  tbb::task_group tasks_;
  std::vector<Member> members_;
  std::vector<Int> solution_;
  bool exhausted_ = true;

  std::mutex mutex_;  // Guards `idle_`, and is passed by every member that starts or ends its work.
  std::vector<Member*> idle_;
  std::atomic<std::size_t> idle_count_ = 0;
  std::atomic<bool> round_over_ = false;
  Work budget_ = 0;
};

WorkStealing::WorkStealing(Walk& first, const Job& job)
    : implementation_(std::make_unique<Implementation>(first, job)) {}
WorkStealing::~WorkStealing() = default;

Outcome WorkStealing::run(Tally& tally, Work until) { return implementation_->run(tally, until); }
std::span<const Int> WorkStealing::solution() const { return implementation_->solution(); }
double WorkStealing::share_left() const { return implementation_->share_left(); }

}  // namespace btlang
