#pragma once

#include <optional>
#include <vector>

#include "runtime/symmetry/canonical_model.hpp"

namespace btlang {

// Colour refinement (1-dimensional Weisfeiler-Leman) on the graph of a Model's terms, with individualisation
// as in McKay's nauty. The points to be permuted are the variables, and then the values of each family of
// symbolic variables.
class ColourRefinement {
 public:
  using Colours = std::vector<std::uint64_t>;  // One for each point.

  explicit ColourRefinement(const CanonicalModel& canonical);

  // Points that a symmetry exchanges have one colour.
  [[nodiscard]] const Colours& colours() const { return colours_; }
  [[nodiscard]] bool is_symbolic(std::uint32_t variable) const { return family_of_[variable] != kNone; }
  // How many terms and operands it has gone through.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

  // The colours once this point has one of its own.
  Colours individualised(std::uint32_t point);
  // A guess that leaves in place what it can. `partners` gives each point's.
  [[nodiscard]] static std::optional<std::vector<std::uint32_t>> match(const Colours& from,
                                                                       const Colours& to);
  [[nodiscard]] Symmetry symmetry_of(std::span<const std::uint32_t> partners) const;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // Variables that are compared with each other, and the values that they have between them.
  struct Family {
    std::uint32_t first_point;
    std::vector<Int> values;
  };

  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    std::uint64_t label;
  };

  void find_families();
  void link_terms();
  [[nodiscard]] std::uint32_t point_of(std::size_t variable, Int value) const;
  void refine(Colours& colours);

  const CanonicalModel* canonical_;
  std::vector<std::uint32_t> family_of_;
  std::vector<Family> families_;
  std::vector<Int> point_values_;  // For the points after the variables.
  Colours colours_;

  // A graph whose nodes are the points and then the other terms. Links lead to lower nodes, in rising order.
  Colours term_colours_;
  std::vector<Link> links_;
  std::uint64_t steps_ = 0;
};

}  // namespace btlang
