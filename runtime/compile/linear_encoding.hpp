#pragma once

#include <vector>

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

// A sum being put together, with weights of any sign and with repeats.
class LinearForm {
 public:
  LinearForm& add(Int weight, View view) {
    vars_.push_back({weight, view.var});
    offset_ += Wide{weight} * view.offset;
    return *this;
  }
  LinearForm& add(Int weight, Lit lit) {
    lits_.push_back({weight, lit});
    return *this;
  }
  LinearForm& add(Wide constant) {
    offset_ += constant;
    return *this;
  }

  // As "sum <= bound" would say that this form is at most 0. What is fixed is folded into the bound.
  [[nodiscard]] Linear normalised(ProblemBuilder& builder) const;

 private:
  std::vector<WeightedVar> vars_;
  std::vector<WeightedLit> lits_;
  Wide offset_ = 0;
};

inline LinearForm difference(View left, View right) { return LinearForm().add(1, left).add(-1, right); }

// States that the form stands in this relation to 0 if the condition holds, in the simplest way that fits.
void add_linear(ProblemBuilder& builder, const LinearForm& form, Linear::Relation relation,
                Lit condition = kTrueLit);

// A view that equals the form, or is only at least the form, and lies within these bounds.
View view_of_form(ProblemBuilder& builder, LinearForm form, Interval bounds,
                  Linear::Relation relation = Linear::Relation::Equal);

// Narrows bounds by the sums that hold outright, for a few rounds.
void tighten_by_sums(ProblemBuilder& builder);

// Lets values, not only bounds, pass between two variables that an equation ties together.
void link_tied_values(ProblemBuilder& builder);

}  // namespace btlang
