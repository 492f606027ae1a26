#pragma once

#include <deque>
#include <optional>

#include "runtime/search/count/cached_count.hpp"
#include "runtime/search/threads.hpp"
#include "runtime/search/tree/walk.hpp"

namespace btlang {

// A cached count on one or more threads. Each counts the whole, in its own order, and finds in the cache what
// the others have done. So the first to finish has the answer.
class ParallelCount {
 public:
  explicit ParallelCount(const Problem& problem) : problem_(&problem) {}

  // The job and the cubes outlive the count.
  void begin(const Job& job, std::span<const Cube> cubes);
  // Returns the work of one thread.
  Work run(Work budget, bool with_threads);

  [[nodiscard]] bool is_finished() const;
  // A lower bound until then.
  [[nodiscard]] mpz_class count() const;
  [[nodiscard]] Statistics statistics() const;
  // The count on the first thread. Null until it is ready.
  [[nodiscard]] const CachedCount* first() const {
    return members_.empty() || !members_[0].count ? nullptr : &*members_[0].count;
  }

 private:
  struct alignas(64) Member {
    std::optional<PackedStore> store;  // It is kept for the next job.
    std::optional<CachedCount> count;
    bool is_finished = false;
  };

  PackedStore& store_of(Member& member);
  void join(std::size_t index);
  Work run_member(std::size_t index, Work budget);

  const Problem* problem_;
  const Job* job_ = nullptr;
  std::span<const Cube> cubes_;
  bool has_started_ = false;
  std::optional<CountCache> cache_;
  std::deque<Member> members_;
  std::optional<Threads> threads_;
};

}  // namespace btlang
