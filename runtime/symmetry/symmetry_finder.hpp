#pragma once

#include <map>
#include <optional>

#include "runtime/model/disjoint_sets.hpp"
#include "runtime/symmetry/likeness.hpp"

namespace btlang {

// Looks for symmetries one at a time, such as exchanges of two values or of two rows. It may miss some.
// Throws Overflow.
class SymmetryFinder {
 public:
  explicit SymmetryFinder(const Model& model);
  SymmetryFinder(const SymmetryFinder&) = delete;
  SymmetryFinder& operator=(const SymmetryFinder&) = delete;
  ~SymmetryFinder() = default;

  [[nodiscard]] bool is_done() const;
  // Tries to link one more point to an earlier one.
  std::optional<Symmetry> try_next();

  // The variables that are only read by name, if hardly any two of them are alike.
  [[nodiscard]] std::vector<std::uint32_t> unlike_named_variables() const;
  [[nodiscard]] std::uint64_t steps() const { return steps_ + likeness_.steps(); }

 private:
  // Among the points of one colour that nothing earlier had reached.
  struct Pioneers {
    std::uint32_t first;
    std::uint32_t last;
  };

  void skip_reached();

  Statement statement_;
  Likeness likeness_;
  DisjointSets orbits_;
  std::vector<std::uint32_t> waiting_;  // Points, the next one last.
  std::map<std::uint64_t, Pioneers> pioneers_;
  unsigned misses_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace btlang
