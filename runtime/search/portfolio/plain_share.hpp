#pragma once

#include <vector>

#include "runtime/search/search.hpp"

namespace btlang {

// How much work plain search deserves for each unit that learning gets.
class PlainShare {
 public:
  struct Effort {
    Work work = 0;
    std::uint64_t failures = 0;
  };

  // After each turn of plain search. `satisfying` says that the first solutions will do.
  double weigh(Effort plain, double share_done, Effort learning, bool satisfying);

  void note_solution(bool by_plain_search, Effort plain, Effort learning);

 private:
  struct Milestone {
    Work work;
    double share_done;
  };

  double work_left(Milestone now);

  std::vector<Milestone> milestones_;
  Work promised_end_ = 0;
  double trust_ = 1;  // In plain search's estimates, which falls each time that one proves too hopeful.
  Work led_at_ = 0;   // When plain search last beat learning to a better solution, if it still leads.
};

}  // namespace btlang
