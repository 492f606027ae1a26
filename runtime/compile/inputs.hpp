#pragma once

#include <functional>

#include "runtime/compile/constraints.hpp"

namespace btlang {

// Shows each variable that the constraint reads as a number, and each literal that it reads.
void for_each_input(const Primitive& primitive, const std::function<void(Var)>& on_var,
                    const std::function<void(Lit)>& on_lit);

}  // namespace btlang
