#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "runtime/compile/problem.hpp"
#include "runtime/model/work.hpp"
#include "runtime/runtime.hpp"

namespace btlang {

enum class Outcome : std::uint8_t {
  Found,      // A solution.
  Exhausted,  // There is no other.
  Paused,     // The budget is spent, or the run was stopped.
};

// A search for the solutions of one Problem that can be put aside and taken up again, so that several can
// take turns. It finds each assignment to the decision variables at most once.
class Search {
 public:
  Search() = default;
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  virtual ~Search() = default;

  // Starts afresh, without demands. The request outlives the search, and gives the seed, order, shard and
  // stop flag.
  virtual void begin(const Request& request, std::span<const Clue> clues) = 0;

  // From now on, only solutions in which the Problem's objective of this rank is at most `limit` are wanted.
  // After a demand, an assignment may be found again with other helper values that meet it.
  virtual void demand(std::size_t rank, Int limit) = 0;

  // Goes on until work() reaches `until`.
  virtual Outcome resume(Work until) = 0;

  // After Found: a value for each of the Model's variables.
  [[nodiscard]] virtual std::span<const Int> solution() const = 0;

  // These three count from `begin`.
  [[nodiscard]] virtual Work work() const = 0;
  [[nodiscard]] virtual Statistics statistics() const = 0;
  // An estimate, from 0 to 1, where the search can make one.
  [[nodiscard]] virtual std::optional<double> share_done() const = 0;
};

}  // namespace btlang
