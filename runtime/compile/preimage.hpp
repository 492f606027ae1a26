#pragma once

#include <optional>

#include "runtime/model/terms.hpp"

namespace btlang {

// That a term takes one of these values.
struct Membership {
  Term term;
  Domain allowed;
};

// A comparison or a Member that is about one term.
std::optional<Membership> as_membership(const Terms& terms, Term condition);

// The same statement about the term's only operand that is not a constant, where that is simple to make.
std::optional<Membership> about_operand(const Terms& terms, const Membership& membership);

}  // namespace btlang
