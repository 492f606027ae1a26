#pragma once

#include <optional>
#include <vector>

#include "runtime/model/model.hpp"
#include "runtime/symmetry/ceiling.hpp"

namespace btlang {

// All that a Model says, as terms of its own in which equal statements are one term. It has the last word on
// whether something is a symmetry. Throws Overflow.
class Statement {
 public:
  explicit Statement(const Model& model);

  // How a term reads its operands if it does so by name, not by size.
  enum class Naming : std::uint8_t { None, OneOf, Compared };

  [[nodiscard]] const Terms& terms() const { return terms_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return model_->variables; }
  // Those that matter, with operands before their users.
  [[nodiscard]] std::span<const Term> reached() const { return reached_; }
  [[nodiscard]] std::span<const Term> conditions() const { return conditions_; }
  [[nodiscard]] std::span<const Term> objectives() const { return objectives_; }
  [[nodiscard]] Naming naming(Term term) const;
  // For a term that is OneOf: whether it holds at this value of its variable.
  [[nodiscard]] bool holds_at(Term term, Int value) const;

  // Whether putting each variable's image in its place gives back these conditions and objectives.
  bool is_kept_by(const Symmetry& symmetry);

 private:
  void find_reached();
  // If it succeeds, it has also found what is then reached.
  bool try_to_set_ceiling_aside();
  [[nodiscard]] bool keeps_domains(const Symmetry& symmetry) const;
  // These fill images_. They fail where a renamed variable is read by size.
  bool substitute(const Symmetry& symmetry, bool restate_all);
  std::optional<Term> image_of(Term term, const Symmetry& symmetry);
  [[nodiscard]] std::uint32_t renaming_of(Term term, const Symmetry& symmetry) const;

  const Model* model_;
  Terms terms_;
  std::vector<Term> conditions_;  // Sorted.
  std::vector<Term> objectives_;
  std::optional<Ceiling> ceiling_;  // Left out of the two above.
  std::vector<Term> reached_;
  std::vector<Term> images_;  // By term.
};

}  // namespace btlang
