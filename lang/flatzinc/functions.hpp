// The built-ins that give a number, where FlatZinc's meaning differs from the Model's.
#pragma once

#include "lang/flatzinc/call.hpp"

namespace btlang::flatzinc {

// These two round towards 0, and the remainder has the dividend's sign.
Term truncated_quotient(Call& call);
Term truncated_remainder(Call& call);

// A negative exponent gives 1 div base ** -exponent.
Term power(Call& call);

Term is_product_without_overflow(Call& call);
Term is_power_without_overflow(Call& call);

// These two count from 1.
Term element_of_constants(Call& call);
Term element_of_variables(Call& call);

// The value beside the first condition that holds. The last one is the `else`.
Term first_that_holds(Call& call);

}  // namespace btlang::flatzinc
