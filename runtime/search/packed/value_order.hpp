#pragma once

#include <vector>

#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// Which values of an open variable to try first. Each range given is one that Domains::exclude takes.
class ValueOrder {
 public:
  explicit ValueOrder(const Problem& problem);

  void begin(const Request& request);

  // Towards a better objective, else at random under a seed, else from below. A variable that keeps only
  // its bounds is halved.
  Range choose(const Domains& domains, std::uint32_t variable);

  Range follow(const Domains& domains, Var var, SearchPhase::Try first);

  // Which of several ways to try first, from 0.
  std::uint64_t choose_among(std::uint64_t ways) { return seed_ == 0 ? 0 : random_below(ways); }

 private:
  // How a variable bears on the first objective.
  struct Lean {
    int sign = 0;                    // 1 where the objective rises with the variable, or with `lookup`.
    const Lookup* lookup = nullptr;  // One that the variable indexes.
  };

  std::uint64_t random_below(std::uint64_t limit);
  static Int cheapest(const Domains& domains, Lean lean);

  std::vector<Lean> leans_;  // Empty without an objective.
  bool optimising_ = false;
  std::uint64_t seed_ = 0;
  std::uint64_t draws_ = 0;
};

}  // namespace btlang
