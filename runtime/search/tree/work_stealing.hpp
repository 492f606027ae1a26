#pragma once

#include <memory>

#include "runtime/search/tree/walk.hpp"

namespace btlang {

// Finishes a walk on several threads, in rounds. Whenever one is idle, another hands it a branch.
class Crew {
 public:
  // The walk may be restarted whenever the crew is Exhausted, and outlives it.
  Crew(Walk& first, const Job& job);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // As those of Walk. The tally gets the work of one thread.
  Outcome run(Tally& tally, Work until);
  [[nodiscard]] std::span<const Int> solution() const;
  [[nodiscard]] double share_left() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace btlang
