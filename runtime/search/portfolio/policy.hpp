// The one policy: what share of the work each subsolver gets, and how much may go into getting one ready.
//
// A subsolver's weight is its share in the table times its own promise. Four rules then apply, in this order.
// 1. A tree search gains as its forecast of its end comes near. Where all solutions are wanted, the one that
//    expects to end first takes nearly all from the other tree searches.
// 2. One that made a gain in the last third of the run has its share when gaining, and the rest of its
//    family a quarter of theirs.
// 3. Each gets at least the floor share.
// 4. In a long optimisation with no proof in sight, the heuristic whose improvements have most merit gets
//    most of the work, with its family. Slow starters of other families keep a good share.
#pragma once

#include <vector>

#include "runtime/search/portfolio/subsolvers.hpp"

namespace btlang {

// Estimates the work that a tree search has left, from the share of its tree that it has seen (Knuth, 1975).
class Forecast {
 public:
  void add(Work work, double share_done);

  // At the pace of its whole run.
  [[nodiscard]] double work_left() const;
  // At the pace of the later half of its run, as the easy parts of a tree tend to come first. It is believed
  // less after each end that it has overrun.
  [[nodiscard]] double cautious_work_left() const { return cautious_work_left_; }

 private:
  static constexpr double kEndless = 1e24;

  struct Sample {
    Work work = 0;
    double share_done = 0;
  };

  std::vector<Sample> samples_;
  double promised_end_ = 0;
  double distrust_ = 1;
  double cautious_work_left_ = kEndless;
};

// What the policy knows of a subsolver that has started.
struct Account {
  const SubsolverKind* kind = nullptr;
  bool is_last_resort = false;
  Work work = 0;
  Statistics statistics;
  Subsolver::Contribution contribution;
  Work last_gain = 0;  // The work of all by then, or 0 for never.
  double merit = 0;    // Of its improvements.
  double promise = 1;
  Forecast forecast;
  double weight = 0;  // The policy's verdict. It is 0 exactly where the promise is.
};

struct Situation {
  const SearchTask& task;
  std::span<Account* const> accounts;
  Work elapsed;
  // The one with most merit, while the bound is more than 2% away from the incumbent.
  const Account* supplier;
};

// Improvements get smaller as a run goes on, so a later one counts for more.
double merit_of(double improvement, Work elapsed);

void weigh(const Situation& now);

// The part of the work so far that getting an engine or a subsolver ready may cost.
double setup_allowance(const Situation& now, bool is_engine);

// The work that must be behind the run, before that allowance, for a set-up to begin.
double setup_work(SetupCost cost, bool has_incumbent);

Work turn_length(const SearchTask& task, Work elapsed);

}  // namespace btlang
