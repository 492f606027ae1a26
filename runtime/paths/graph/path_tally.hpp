#pragma once

#include <memory>

#include "runtime/paths/graph/components.hpp"

namespace btlang::paths {

// Finds the length and the number of the longest paths without visiting each. Where no longest is sought,
// all paths have length 0, so it counts them all.
//
// A path never returns to a component that it has left, so what follows the first state in a component is
// worked out once. Inside a component, what follows a state depends only on the unvisited states that are
// still of use, and is remembered under those.
class PathTally {
 public:
  static constexpr std::size_t kLargestComponent = 1024;

  struct Total {
    std::optional<Int> length;  // Nothing without paths.
    mpz_class count;            // Only if the run counts.
  };

  // The components must be no larger than kLargestComponent.
  static std::unique_ptr<PathTally> make(PathRun& run, const StateGraph& graph, const Components& components);

  PathTally() = default;
  PathTally(const PathTally&) = delete;
  PathTally& operator=(const PathTally&) = delete;
  virtual ~PathTally() = default;

  // To be called once, and first.
  virtual Total total(Shard shard) = 0;
  // The length of the longest way on from a state that avoids the path so far.
  virtual std::optional<Int> longest_from(StateId state, std::span<const bool> on_path) = 0;
};

}  // namespace btlang::paths
