#pragma once

#include <span>
#include <string_view>

#include "runtime/search/subsolver.hpp"

namespace btlang {

// What the policy may assume about a subsolver.
enum class Method : std::uint8_t {
  Tree,       // Depth-first search without learning, whose `share_done` forecasts its end.
  Counting,   // It counts solutions without visiting each.
  Learning,   // It works on the whole problem with learned clauses, and ignores shards.
  Heuristic,  // It hunts for solutions, and is not expected to prove anything.
};

// The tasks that a subsolver serves, as bits.
enum Serves : std::uint8_t {
  kSatisfy = 1U << static_cast<unsigned>(Purpose::Satisfy),
  kOptimise = 1U << static_cast<unsigned>(Purpose::Optimise),
  kList = 1U << static_cast<unsigned>(Purpose::List),
  kCount = 1U << static_cast<unsigned>(Purpose::Count),
  kAnyTask = kSatisfy | kOptimise | kList | kCount,
  kStatedOrder = 1U << 4U,  // It also runs where the Model's search order must be followed.
  kLastResort = 1U << 5U,   // It runs when no other can, even if it is switched off.
};

struct SubsolverKind {
  std::string_view name;  // What comes before a colon is its family.
  Method method;
  unsigned serves;
  double share;  // Its claim on the work, beside the other rows' claims.
  double share_when_gaining;
  SubsolverFactory factory;
  bool starts_slowly = false;  // Whether it may need long before it has anything to show.
};

// Of two that are due at once, the earlier starts first.
std::span<const SubsolverKind> all_subsolvers();

}  // namespace btlang
