#pragma once

#include <optional>
#include <vector>

#include "runtime/runtime.hpp"
#include "runtime/search/dfs/branchings.hpp"
#include "runtime/search/objective_slopes.hpp"
#include "runtime/search/random.hpp"

namespace btlang {

// Chooses the range that StoreWalk tries next: by the Problem's phases, and then by the narrowest branching.
class Brancher {
 public:
  struct Choice {
    Range first;                  // One that Domains::exclude takes.
    double share = 0;             // An estimate of how much of the subtree lies under it.
    bool only_needs_one = false;  // The decision variables are fixed already.
  };

  struct Cursor {
    std::uint32_t phase = 0;
    std::uint32_t item = 0;
    Branchings::Cursor branchings;
  };

  explicit Brancher(PackedStore& store);

  void begin(const Request& request, bool counting);
  // For a fresh attempt: values come in random order, and phases are followed every other time.
  void vary();

  // Nothing if every variable is fixed.
  std::optional<Choice> choose(Cursor& cursor);

  DomWdeg& variables() { return branchings_.variables(); }

 private:
  std::optional<Choice> follow_phases(Cursor& cursor);
  Interval first_values_of(std::uint32_t variable);
  [[nodiscard]] Choice choice_of(std::uint32_t variable, Interval first, bool only_needs_one) const;

  PackedStore* store_;
  Branchings branchings_;
  std::vector<float> initial_weights_;
  std::vector<Slope> slopes_;  // Empty without an objective.
  RandomDraws random_;
  bool optimising_ = false;
  bool at_random_ = false;
  bool follows_phases_ = false;
  bool may_repeat_ = false;  // Whether two solutions may differ in helper variables alone.
};

}  // namespace btlang
