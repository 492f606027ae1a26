#pragma once

#include <span>
#include <vector>

#include "runtime/model/terms.hpp"

namespace btlang {

struct Addend {
  Int coefficient = 1;
  Term term;
};

// Makes terms in a normal form, folding what constants and bounds decide. term.hpp gives their meaning.
// Throws Overflow for a term that may not fit. No span passed in may point into the Terms.
class TermBuilder {
 public:
  explicit TermBuilder(Terms& terms) : terms_(&terms) {}

  [[nodiscard]] const Terms& terms() const { return *terms_; }

  Term constant(Int value);
  static Term truth(bool value) { return value ? Terms::kTrue : Terms::kFalse; }

  Term sum(std::span<const Addend> addends, Int offset = 0);
  Term plus(Term left, Term right);
  Term minus(Term left, Term right);
  Term affine(Int coefficient, Term term, Int offset = 0);

  // These compare in 128 bits, so the sum itself need not fit.
  Term at_most_zero(std::span<const Addend> addends, Wide offset);
  Term is_zero(std::span<const Addend> addends, Wide offset);
  Term less_equal(Term left, Term right);
  Term less(Term left, Term right);
  Term equal(Term left, Term right);
  Term not_equal(Term left, Term right) { return negation(equal(left, right)); }
  Term member(Term term, const Domain& set);

  Term negation(Term condition);
  Term all_of(std::span<const Term> conditions) { return junction(Op::And, conditions); }
  Term any_of(std::span<const Term> conditions) { return junction(Op::Or, conditions); }
  Term odd_number_of(std::span<const Term> conditions);
  Term both(Term left, Term right);
  Term either(Term left, Term right);
  Term implies(Term premise, Term conclusion) { return either(negation(premise), conclusion); }

  Term product(Term left, Term right);
  Term quotient(Term dividend, Term divisor);
  Term remainder(Term dividend, Term divisor);
  Term power(Term base, Term exponent);
  Term abs(Term term);
  // The four that take a list need at least one item.
  Term min(std::span<const Term> items) { return extreme(Op::Min, items); }
  Term max(std::span<const Term> items) { return extreme(Op::Max, items); }
  Term choice(Term condition, Term then, Term otherwise);
  Term element(Term index, std::span<const Term> items);
  Term lookup(Term index, TableId items);
  Term table(std::span<const Term> items, TableId rows);
  TableId constants(ConstantTable table) { return terms_->intern(std::move(table)); }

  // A global constraint, laid out as term.hpp says. This and `table` put the rows in order.
  Term global(Op op, std::span<const Term> operands, std::span<const Int> numbers = {});

  // The operation of `original` on other operands.
  Term with_operands(Term original, std::span<const Term> operands);

 private:
  struct WideBounds {
    Wide min;
    Wide max;
  };

  Wide normalise(std::span<const Addend> addends, Wide offset);
  [[nodiscard]] WideBounds linear_bounds(Wide offset) const;
  Int divide_by_common_factor();
  Term linear(Op op, Wide offset, Interval bounds);
  Term junction(Op op, std::span<const Term> conditions);
  Term extreme(Op op, std::span<const Term> items);
  Term arithmetic(Op op, std::span<const Term> operands);
  TableId in_order(TableId rows, std::size_t width, std::size_t key_width);
  Term fold_or_intern(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds);

  Terms* terms_;
  std::vector<Addend> addends_;  // The linear form being built.
  std::vector<Term> operands_;
  std::vector<Int> numbers_;
};

}  // namespace btlang
