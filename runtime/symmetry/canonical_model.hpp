#pragma once

#include <optional>
#include <vector>

#include "runtime/model/model_structure.hpp"
#include "runtime/symmetry/symmetry.hpp"

namespace btlang {

// A copy of a Model's terms in which equal conditions are one term, so that a guessed symmetry can be
// verified by substitution. Throws Overflow.
class CanonicalModel {
 public:
  CanonicalModel(const Model& model, const ModelStructure& structure);

  // How a term reads its operands. A variable that no term reads as Ordered is symbolic: its values can be
  // permuted.
  enum class Reading : std::uint8_t { Ordered, Membership, Equality };

  [[nodiscard]] const Terms& terms() const { return terms_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return model_->variables; }
  // Those that matter, with operands before their users.
  [[nodiscard]] std::span<const Term> reached() const { return reached_; }
  [[nodiscard]] std::span<const Term> conditions() const { return conditions_; }
  [[nodiscard]] std::span<const Term> objectives() const { return objectives_; }
  [[nodiscard]] Reading reading(Term term) const;
  // For a term that tests Membership: whether it holds at this value of its variable.
  [[nodiscard]] bool holds_at(Term term, Int value) const;

  // Whether putting each variable's image in its place gives back these conditions and objectives.
  bool is_invariant_under(const Symmetry& symmetry);

 private:
  void find_reached();
  [[nodiscard]] bool keeps_domains(const Symmetry& symmetry) const;
  // These fill images_. They fail where a renamed variable is not symbolic.
  bool substitute(const Symmetry& symmetry, bool restate_all);
  std::optional<Term> image_of(Term term, const Symmetry& symmetry);
  [[nodiscard]] std::uint32_t renaming_of(Term term, const Symmetry& symmetry) const;

  const Model* model_;
  Terms terms_;
  std::vector<Term> conditions_;  // Sorted.
  std::vector<Term> objectives_;
  std::vector<Term> reached_;
  std::vector<Term> images_;  // By term.
};

}  // namespace btlang
