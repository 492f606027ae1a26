#pragma once

#include <gmpxx.h>

#include <memory>

#include "runtime/search/plain/plain_tuning.hpp"
#include "runtime/search/search.hpp"

namespace btlang {

// Counts the assignments to the decision variables that have a solution, without listing them where it can.
// It takes a Problem in the Plain form that is not impossible, which must outlive it. The members mean what
// those of Search do, and it keeps to the request's shard, threads and memory limit.
class Counter {
 public:
  explicit Counter(const Problem& problem, const PlainTuning& tuning = {});
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;
  ~Counter();

  void begin(const Request& request, std::span<const Clue> clues);
  // Only between `begin` and the first `resume`.
  void demand(std::size_t rank, Int limit);
  // Never Found.
  Outcome resume(Work until);

  // A lower bound, and exact once Exhausted.
  [[nodiscard]] mpz_class count() const;
  [[nodiscard]] Work work() const;
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] std::optional<double> share_done() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace btlang
