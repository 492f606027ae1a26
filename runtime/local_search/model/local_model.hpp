#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/model/model.hpp"
#include "runtime/model/stopping.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang::local {

using VariableId = std::uint32_t;
inline constexpr std::uint32_t kNone = UINT32_MAX;

// Thrown while getting ready, where a Model is too large or too deep for local search.
struct Unsuited {};

struct Definition {
  VariableId variable;
  Term value;
};

// A Model restated for local search. Each of its solutions gives one of the Model, but not the other way
// round, so it serves neither to count nor to prove. Variables keep their indices, and new ones follow.
class LocalModel {
 public:
  // Minimises the objective of this rank, if any. Earlier ones, as minimised, are at most `limits`.
  LocalModel(const Model& model, std::span<const Clue> clues, std::optional<std::size_t> rank,
             std::span<const Int> limits);

  Terms terms;
  std::vector<Domain> domains;
  std::vector<Term> variable_terms;
  // Each must hold. None is a conjunction, and a disjunction holds no other.
  std::vector<Term> constraints;
  Term objective = Terms::kFalse;

  [[nodiscard]] bool is_contradictory() const { return contradictory_; }
  [[nodiscard]] std::optional<VariableId> as_variable(Term term) const {
    if (terms.op(term) != Op::Variable) return std::nullopt;
    return static_cast<VariableId>(terms.variable_index(term));
  }
  [[nodiscard]] std::vector<Term> roots() const;

  [[nodiscard]] bool has_circuit() const;

  void require(Term condition, bool truth = true);
  // `derivation` gives its value from the Model's variables.
  Term add_variable(Domain domain, Term derivation);
  // Puts each value in the place of its variable, and requires it to lie in the domain. The definitions
  // must not depend on each other in a cycle. Variables that have one value left are replaced too.
  void substitute(std::span<const Definition> definitions);

  // For each of the Model's variables, the term that gives its value.
  [[nodiscard]] std::span<const Term> originals() const { return originals_; }
  // For each added variable, the term that gives its value from the Model's.
  [[nodiscard]] std::span<const Term> derivations() const { return derivations_; }

 private:
  void require_any(Term junction, bool truth);
  bool narrow_domain(Term condition, bool truth);
  bool fix_operands(Term comparison);
  bool open_element(Term element);
  Term opposite(Term condition);
  Term image_of(Term root, std::span<const Term> values, std::vector<Term>& images);

  std::vector<Term> originals_;
  std::vector<Term> derivations_;
  bool contradictory_ = false;
};

// A sum of terms, none of which is a constant, a sum or a negation.
struct LinearForm {
  std::vector<Addend> addends;
  Int offset = 0;
};

// The value of a term, with all sums inside it opened.
LinearForm linear_form(const Terms& terms, Term term);
// The sum that an AtMost or an IsZero compares with 0.
LinearForm compared_form(const Terms& terms, Term comparison);
// The alternatives of a constraint: the operands of a disjunction, or else the constraint itself.
std::span<const Term> alternatives(const Terms& terms, const Term& constraint);

}  // namespace btlang::local
