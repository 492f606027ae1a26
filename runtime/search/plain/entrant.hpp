#pragma once

#include <memory>

#include "runtime/search/tree/work_stealing.hpp"

namespace btlang {

// A walk at work on a cube, on one thread or several, and how it is getting on.
class Entrant {
 public:
  explicit operator bool() const { return walk_ != nullptr; }
  void take(std::unique_ptr<Walk> walk) {
    crew_.reset();
    walk_ = std::move(walk);
  }

  // Threads serve one job.
  void dismiss_crew() { crew_.reset(); }
  // False if the walk cannot take this cube.
  bool start(const Job& job, std::span<const Range> cube);
  Outcome run(Tally& tally, Work until, bool with_threads);

  [[nodiscard]] std::span<const Int> solution() const {
    return crew_ ? crew_->solution() : walk_->solution();
  }
  [[nodiscard]] double share_left() const;
  // Infinite until it has any idea.
  [[nodiscard]] double work_left() const;
  [[nodiscard]] bool has_forecast() const { return walk_->expected_work().has_value(); }

  // These two count from the start of the cube.
  [[nodiscard]] Work spent() const { return spent_; }
  [[nodiscard]] std::uint64_t solutions() const { return solutions_; }

 private:
  std::unique_ptr<Walk> walk_;
  std::unique_ptr<Crew> crew_;
  const Job* job_ = nullptr;
  bool is_exhausted_ = false;
  Work spent_ = 0;
  std::uint64_t solutions_ = 0;
};

}  // namespace btlang
