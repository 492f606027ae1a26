// What a rewrite may read and change, and the rewrites that there are.
#pragma once

#include <memory>
#include <vector>

#include "runtime/model/model_structure.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang {

// One pass of one rewrite. The Model is copied at the first change, so a rewrite that finds nothing costs
// only its search. A change ends the life of references into `model()`, so a rewrite finds all its places
// first.
class Rewriter {
 public:
  // `copy` is empty, or is `model` itself.
  Rewriter(const Model& model, const ModelStructure& structure, std::unique_ptr<Model>& copy)
      : model_(&model), structure_(&structure), copy_(&copy) {}

  [[nodiscard]] const Model& model() const { return *model_; }
  // Of the Model as it was before this pass.
  [[nodiscard]] const ModelStructure& structure() const { return *structure_; }

  TermBuilder make() { return TermBuilder(edit().terms); }
  // These two take the position of one of the structure's requirements. A new constraint gets its origin.
  void add(Term condition, std::size_t source);
  void remove(std::size_t requirement);

  // Puts the changes into the Model's constraints.
  void finish();

 private:
  Model& edit();
  [[nodiscard]] OriginId origin_of(std::size_t requirement) const {
    return model_->constraints[structure_->requirements()[requirement].constraint].origin;
  }

  const Model* model_;
  const ModelStructure* structure_;
  std::unique_ptr<Model>* copy_;
  std::vector<Constraint> added_;
  std::vector<bool> removed_;
};

// Each has a file of its name, and returns in how many places it changed the Model.
std::size_t merge_not_equal_cliques(Rewriter& rewriter);
std::size_t add_permutation_sums(Rewriter& rewriter);

// The values that a term may take: a variable's domain, or else its bounds.
Domain values_of(const Model& model, Term term);
Domain values_among(const Model& model, std::span<const Term> terms);

}  // namespace btlang
