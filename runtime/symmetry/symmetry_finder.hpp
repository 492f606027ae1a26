#pragma once

#include <map>
#include <optional>

#include "runtime/model/disjoint_sets.hpp"
#include "runtime/symmetry/colour_refinement.hpp"

namespace btlang {

// Finds generators of a Model's symmetry group one at a time, such as exchanges of two values or of two rows,
// for lex-leader constraints (Crawford, Ginsberg, Luks and Roy). It never backtracks, so it may miss some.
// Throws Overflow, and polls the StopScope.
class SymmetryFinder {
 public:
  SymmetryFinder(const Model& model, const ModelStructure& structure);
  SymmetryFinder(const SymmetryFinder&) = delete;
  SymmetryFinder& operator=(const SymmetryFinder&) = delete;
  ~SymmetryFinder() = default;

  [[nodiscard]] bool is_done() const;
  // Tries to link one more point to an earlier one.
  std::optional<Symmetry> try_next();

  // The variables that are symbolic, if hardly any two of them are alike.
  [[nodiscard]] std::vector<std::uint32_t> unlike_named_variables() const;
  [[nodiscard]] std::uint64_t steps() const { return steps_ + refinement_.steps(); }

 private:
  // Among the points of one colour that nothing earlier had reached.
  struct Representatives {
    std::uint32_t first;
    std::uint32_t last;
  };

  void skip_reached();

  CanonicalModel canonical_;
  ColourRefinement refinement_;
  DisjointSets orbits_;
  std::vector<std::uint32_t> waiting_;  // Points, the next one last.
  std::map<std::uint64_t, Representatives> representatives_;
  unsigned misses_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace btlang
