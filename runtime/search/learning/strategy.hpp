#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "runtime/search/learning/cdcl.hpp"

namespace btlang {

// What is known of the objective being worked on.
struct Standing {
  const Objective* objective = nullptr;
  std::optional<Int> limit;  // Only solutions up to this are wanted.
  std::vector<Int> best;     // A value for each of the Problem's variables in the best solution known.
};

// What some episodes took and gave.
struct Yield {
  double work = 0;
  double conflicts = 0;
  double glue = 0;  // Of the clauses learned, in all.

  // The logarithm of how fast they close the search, if each clause closes less the more levels it spans.
  [[nodiscard]] double pace() const {
    return -glue / 2 / std::max(conflicts, 1.0) - std::log2((work + 1) / (conflicts + 1));
  }
};

// How long an episode may go on.
struct Allowance {
  std::uint64_t conflicts = 0;
  Work work = UINT64_MAX / 2;
};

// One way to spend the effort of a learning search, an episode at a time. All share one Learner.
class Strategy {
 public:
  Strategy() = default;
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  // Its claim on the work, beside the others' claims. 0 if it cannot run now.
  [[nodiscard]] virtual double weight() const = 0;
  // Sets the Learner up, from the root.
  virtual Allowance start() = 0;
  // Is told how the episode ended, while the Learner is still where it did.
  virtual void finish(Verdict verdict) = 0;

  // Is told of a solution. If it returns true, it has enclosed the Learner, and its episode goes on there.
  virtual bool carry_on() { return false; }

  // Whether it goes through the whole problem, and so gains if images of solutions are ruled out.
  [[nodiscard]] virtual bool seeks_proof() const { return false; }

  // Of its recent episodes.
  [[nodiscard]] const Yield& yield() const { return yield_; }
  void add_yield(const Yield& episode) {
    const double kept = yield_.conflicts > 1000 ? 0.9 : 1;
    yield_ = {kept * yield_.work + episode.work, kept * yield_.conflicts + episode.conflicts,
              kept * yield_.glue + episode.glue};
  }

 private:
  Yield yield_;
};

// 1, 1, 2, 1, 1, 2, 4, ...: restart lengths that are never far from the best fixed one.
class LubySequence {
 public:
  std::uint64_t next() {
    const std::uint64_t value = value_;
    const bool round_ends = (round_ & -round_) == value_;
    round_ += round_ends ? 1 : 0;
    value_ = round_ends ? 1 : 2 * value_;
    return value;
  }

 private:
  std::uint64_t round_ = 1;
  std::uint64_t value_ = 1;
};

// The longest that an episode with uncertain costs may keep the others waiting, after this much work in all.
inline Work patience(Work now) { return 2 * kMillisecondOfWork + now / 16; }

// Whether something that last succeeded at this much work still counts as succeeding.
inline bool is_recent(Work success, Work now) { return success != 0 && now - success < now / 3; }

}  // namespace btlang
