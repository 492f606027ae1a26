#include "runtime/search/count/parallel_count.hpp"

#include <tbb/task_group.h>

#include <algorithm>
#include <utility>

namespace btlang {
namespace {

constexpr std::size_t kMostCacheBytes = std::size_t{1} << 30U;
// Each has a store of its own, and more would mostly repeat each other.
constexpr unsigned kMostMembers = 8;
constexpr std::size_t kMostVariablesWithThreads = 50'000;

}  // namespace

void ParallelCount::begin(const Job& job, std::span<const Cube> cubes) {
  job_ = &job;
  cubes_ = cubes;
  for (Member& member : members_) {
    member.count.reset();
    member.is_finished = false;
  }
  has_started_ = false;
  cache_.reset();
  threads_.reset();
}

Work ParallelCount::run(Work budget, bool with_threads) {
  const unsigned threads = problem_->variables.size() <= kMostVariablesWithThreads
                               ? std::clamp(job_->request->threads, 1U, kMostMembers)
                               : 1;
  if (!cache_) cache_.emplace(std::min(kMostCacheBytes, job_->request->memory_limit / 2), threads > 1);
  if (members_.empty()) members_.emplace_back();
  if (!with_threads || threads == 1 || first() == nullptr) return run_member(0, budget);

  if (!threads_) threads_.emplace(threads);
  const std::size_t count = threads_->count();
  while (members_.size() < count) members_.emplace_back();
  for (std::size_t index = 1; index < count; ++index) {
    if (!members_[index].count) join(index);
  }
  Work work = 0;
  threads_->execute([&] {
    tbb::task_group tasks;
    for (std::size_t index = 1; index < count; ++index)
      tasks.run([this, index, budget] { run_member(index, budget); });
    tasks.run_and_wait([&] { work = run_member(0, budget); });
  });
  return work;
}

PackedStore& ParallelCount::store_of(Member& member) {
  return member.store ? *member.store : member.store.emplace(*problem_, true);
}

// Keys are relative to the root, and propagating it again might end in another state. So it is copied.
void ParallelCount::join(std::size_t index) {
  Member& member = members_[index];
  store_of(member).restart_from(store_of(members_[0]), 1);
  member.count.emplace(store_of(member), cubes_, cache_.value(), index);
}

Work ParallelCount::run_member(std::size_t index, Work budget) {
  using State = PackedStore::State;
  Member& member = members_[index];
  PackedStore& store = store_of(member);
  const Work before = store.work();
  if (member.count) {
    member.is_finished = member.count->run(before + budget);
  } else {
    const bool consistent =
        std::exchange(has_started_, true) || (store.restart(job_->clues) && job_->apply_limits(store));
    const State state = consistent ? store.propagate(before + budget) : State::Failed;
    member.is_finished = state == State::Failed;
    if (state == State::Stable) member.count.emplace(store, cubes_, cache_.value(), index);
  }
  return store.work() - before + 1;
}

bool ParallelCount::is_finished() const { return std::ranges::any_of(members_, &Member::is_finished); }

mpz_class ParallelCount::count() const {
  mpz_class most = 0;
  for (const Member& member : members_) {
    if (member.count) most = std::max(most, member.count->count());
  }
  return most;
}

Statistics ParallelCount::statistics() const {
  Statistics total;
  for (const Member& member : members_) {
    const Statistics part = member.count ? member.count->statistics() : Statistics{};
    total.nodes += part.nodes;
    total.failures += part.failures;
  }
  return total;
}

}  // namespace btlang
