// Models with the structures that plain search and counting treat specially.
#pragma once

#include <vector>

#include "runtime/model/model.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang {

class ModelMaker {
 public:
  explicit ModelMaker(Model& model) : build(model.terms), model_(&model) {}

  std::vector<Term> variables(Int count, const Domain& domain, bool helper = false);
  void require(Term condition) { model_->constraints.push_back({condition, {}}); }
  void require_different(std::span<const Term> items) { require(build.global(Op::AllDifferent, items)); }
  void require_sum(std::span<const Term> items, Int total);

  TermBuilder build;

 private:
  Model* model_;
};

Model queens(Int size);
// With boxes of that height and width, which for a height of 1 are the rows of a Latin square.
Model sudoku(Int height, Int width);
Model costas_arrays(Int size);
// On a square grid: directed cycles through every square, sets of squares in one piece, or loops of any
// length.
Model grid_figures(Op op, Int size);
Model dominoes(Int rows, Int columns);
Model grid_colourings(Int size, Int colours);
// Alternating sign matrices, by the partial sums of their lines.
Model sign_matrices(Int size);
// The last mark is to be minimised.
Model golomb_ruler(Int marks, Int longest);
// With the sums that this solution has over some runs of neighbouring variables.
Model with_random_cages(Model model, std::span<const Int> solution, std::uint64_t seed);

}  // namespace btlang
