// Functions of views. Each returns a view of the result: `target` if there is one, else one of its choosing.
#pragma once

#include <optional>
#include <vector>

#include "runtime/compile/problem_builder.hpp"

namespace btlang {

using Target = std::optional<View>;

// An equal view that is not negated.
View by_value(ProblemBuilder& builder, View view);

View equate(ProblemBuilder& builder, View view, Target target);
View add_lookup(ProblemBuilder& builder, View index, std::vector<Int> values, Target target = {});
View add_element(ProblemBuilder& builder, View index, std::vector<View> items, Target target = {});
View add_choice(ProblemBuilder& builder, Lit condition, View then, View otherwise, Target target = {});
View add_maximum(ProblemBuilder& builder, std::vector<View> items, Target target = {});

// For a term whose op is Product, Quotient, Remainder, Power or Abs.
View add_arithmetic(ProblemBuilder& builder, Term term, std::vector<View> operands, Target target = {});

// For any term, at the price of little propagation.
View add_function(ProblemBuilder& builder, Term term, std::vector<View> operands, Target target = {});

}  // namespace btlang
