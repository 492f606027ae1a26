#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "lang/flatzinc/program.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang::flatzinc {

// The arguments of one statement at a time, as terms and numbers, for a built-in to make its term from.
class Call {
 public:
  // `bindings` has a term for each variable, by the time that a statement reads it.
  Call(const Program& program, Terms& terms, const std::vector<Term>& bindings)
      : build(terms), program_(&program), bindings_(&bindings) {}

  void start(const Statement& statement) {
    statement_ = &statement;
    needs_.clear();
  }
  [[nodiscard]] const Statement& statement() const { return *statement_; }

  [[nodiscard]] std::span<const Scalar> scalars(std::size_t position) const {
    return (*program_)[argument(position)];
  }
  Term term(Scalar scalar) {
    return scalar.is_variable() ? (*bindings_)[scalar.variable()] : build.constant(scalar.constant());
  }
  Term term(std::size_t position) { return term(scalars(position)[0]); }
  [[nodiscard]] Int number(Scalar scalar) const { return program_->bounds(scalar).min; }
  [[nodiscard]] Int number(std::size_t position) const { return number(scalars(position)[0]); }
  [[nodiscard]] const Domain& set(std::size_t position) const {
    return program_->sets[argument(position).first];
  }
  // Each item less `base`.
  std::vector<Term> terms(std::size_t position, Int base = 0);
  [[nodiscard]] std::vector<Int> numbers(std::size_t position) const;
  TableId table(std::size_t position);

  // A function is defined only where these hold.
  void need(Term condition);
  void need_between(std::size_t position, Int min, Int max);
  std::vector<Term>& needs() { return needs_; }

  // Throws Error unless the arguments fit together.
  void check(bool fits, std::string_view fault) const;
  void check_same_length(std::size_t first, std::size_t second) const;

  TermBuilder build;

 private:
  [[nodiscard]] Slice argument(std::size_t position) const {
    return program_->arguments_of(*statement_)[position];
  }

  const Program* program_;
  const std::vector<Term>* bindings_;
  const Statement* statement_ = nullptr;
  std::vector<Term> needs_;
  // Many statements may name one long array.
  std::map<Slice, TableId> tables_;
};

// Equality, which between conditions is equivalence.
Term same(TermBuilder& build, Term left, Term right);

}  // namespace btlang::flatzinc
