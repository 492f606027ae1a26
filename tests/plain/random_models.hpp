// Small random models of each family, and their solutions by brute force.
#pragma once

#include <set>

#include "tests/plain/models.hpp"

namespace btlang {

enum class Family : std::uint8_t {
  Pairwise,
  Groups,
  Cover,
  Logic,
  Colouring,
  Sums,
  Ranges,
  Broad,
  Mixed,
  Arithmetic,
  Graph
};
inline constexpr std::array kFamilies{Family::Pairwise,  Family::Groups,     Family::Cover,  Family::Logic,
                                      Family::Colouring, Family::Sums,       Family::Ranges, Family::Broad,
                                      Family::Mixed,     Family::Arithmetic, Family::Graph};

// Small enough for `brute_force`.
Model random_model(Family family, std::uint64_t seed);

using Solutions = std::multiset<std::vector<Int>>;

// With every helper variable's value replaced by 0.
std::vector<Int> decisions_of(const Model& model, std::span<const Int> values);
Solutions brute_force(const Model& model, std::span<const Clue> clues);

}  // namespace btlang
