#pragma once

#include <memory>

#include "runtime/search/tree/walk.hpp"

namespace btlang {

// Finishes a walk on several threads, in rounds. Whenever one is idle, another hands it a branch.
class WorkStealing {
 public:
  // The walk may be restarted whenever `run` has returned Exhausted, and outlives this.
  WorkStealing(Walk& first, const Job& job);
  WorkStealing(const WorkStealing&) = delete;
  WorkStealing& operator=(const WorkStealing&) = delete;
  ~WorkStealing();

  // As those of Walk. The tally gets the work of one thread.
  Outcome run(Tally& tally, Work until);
  [[nodiscard]] std::span<const Int> solution() const;
  [[nodiscard]] double share_left() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace btlang
