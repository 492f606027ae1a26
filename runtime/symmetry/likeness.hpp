#pragma once

#include <optional>
#include <vector>

#include "runtime/symmetry/statement.hpp"

namespace btlang {

// Tells the points of a Statement apart by the parts that they play in it (colour refinement). The points are
// its variables, and then the values of each family of variables that are only read by name.
class Likeness {
 public:
  using Colours = std::vector<std::uint64_t>;  // One for each point.

  explicit Likeness(const Statement& statement);

  // Points that a symmetry exchanges have one colour.
  [[nodiscard]] const Colours& colours() const { return colours_; }
  [[nodiscard]] bool has_names(std::uint32_t variable) const { return family_of_[variable] != kNone; }
  // How many terms and operands it has gone through.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

  // The colours once this point has one of its own.
  Colours singling_out(std::uint32_t point);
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

  const Statement* statement_;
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
