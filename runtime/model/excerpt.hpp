#pragma once

#include "runtime/model/model.hpp"

namespace btlang {

// The indices of the variables that some terms depend on.
std::vector<std::uint32_t> variables_in(const Terms& terms, std::span<const Term> roots);

// Some terms of a Model, copied into one that has only what they need, and no constraints yet.
struct Excerpt {
  Excerpt(const Model& whole, std::span<const Term> terms);

  Model model;
  std::vector<Term> roots;               // The copies of the terms.
  std::vector<std::uint32_t> variables;  // The index that each has in the whole.
};

}  // namespace btlang
