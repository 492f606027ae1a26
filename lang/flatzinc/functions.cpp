#include "lang/flatzinc/functions.hpp"

#include <array>
#include <cmath>

namespace btlang::flatzinc {
namespace {

// Beyond this exponent, only the powers of -1, 0 and 1 fit.
constexpr Int kLargestExponent = 62;

Term is_negative(TermBuilder& build, Term term) { return build.less(term, build.constant(0)); }

Term is_zero(TermBuilder& build, Term term) { return build.equal(term, build.constant(0)); }

Term negated_if(TermBuilder& build, Term condition, Term term) {
  return condition == Terms::kFalse ? term : build.choice(condition, build.affine(-1, term), term);
}

Term within(TermBuilder& build, Term term, Int limit) { return build.member(term, Domain(-limit, limit)); }

Term clamped(TermBuilder& build, Term term, Int limit) {
  return build.min(std::array{build.max(std::array{term, build.constant(-limit)}), build.constant(limit)});
}

// base ** |exponent| where the base is -1, 0 or 1, and 0 for any other base.
Term unit_power(TermBuilder& build, Term base, Term exponent) {
  const Term power = build.power(clamped(build, base, 1), build.abs(exponent));
  return build.choice(within(build, base, 1), power, build.constant(0));
}

Int largest_base(Int exponent) {
  if (exponent <= 1) return kMaxMagnitude;
  const double root = std::pow(static_cast<double>(kMaxMagnitude), 1 / static_cast<double>(exponent));
  Int base = static_cast<Int>(root) + 1;
  while (saturating_power(base, exponent) > kMaxMagnitude) --base;
  return base;
}

void need_defined_power(Call& call) {
  const Term inverse = is_negative(call.build, call.term(1));
  call.need(call.build.negation(call.build.both(inverse, is_zero(call.build, call.term(0)))));
}

Term position_from_zero(Call& call) {
  call.need_between(0, 1, std::ssize(call.scalars(1)));
  return call.build.affine(1, call.term(0), -1);
}

}  // namespace

Term truncated_quotient(Call& call) {
  TermBuilder& build = call.build;
  const Term dividend = call.term(0);
  const Term divisor = call.term(1);
  call.need(build.negation(is_zero(build, divisor)));
  const Term signs_differ =
      build.odd_number_of(std::array{is_negative(build, dividend), is_negative(build, divisor)});
  return negated_if(build, signs_differ, build.quotient(build.abs(dividend), build.abs(divisor)));
}

Term truncated_remainder(Call& call) {
  TermBuilder& build = call.build;
  const Term dividend = call.term(0);
  const Term divisor = call.term(1);
  call.need(build.negation(is_zero(build, divisor)));
  const Term remainder = build.remainder(build.abs(dividend), build.abs(divisor));
  return negated_if(build, is_negative(build, dividend), remainder);
}

Term power(Call& call) {
  TermBuilder& build = call.build;
  const Term base = call.term(0);
  const Term exponent = call.term(1);
  const Term plain = build.power(base, exponent);
  const Term inverse = is_negative(build, exponent);
  if (inverse == Terms::kFalse) return plain;
  need_defined_power(call);
  return build.choice(inverse, unit_power(build, base, exponent), plain);
}

Term is_product_without_overflow(Call& call) {
  TermBuilder& build = call.build;
  const Term factor = call.term(0);
  const Term divisor = call.term(1);
  const Term product = call.term(2);
  const Term divides = build.both(is_zero(build, build.remainder(product, divisor)),
                                  build.equal(build.quotient(product, divisor), factor));
  const Term by_zero = is_zero(build, divisor);
  return build.both(build.implies(by_zero, is_zero(build, product)), build.either(by_zero, divides));
}

Term is_power_without_overflow(Call& call) {
  TermBuilder& build = call.build;
  const Term base = call.term(0);
  const Term exponent = call.term(1);
  const Term result = call.term(2);
  need_defined_power(call);
  std::vector<Term> cases;
  for (Int each = 0; each <= kLargestExponent; ++each) {
    const Term applies = build.equal(exponent, build.constant(each));
    if (applies == Terms::kFalse) continue;
    const Int limit = largest_base(each);
    const Term power = build.power(clamped(build, base, limit), build.constant(each));
    cases.push_back(
        build.implies(applies, build.both(within(build, base, limit), build.equal(power, result))));
  }
  const Term ordinary = build.member(exponent, Domain(0, kLargestExponent));
  cases.push_back(build.either(ordinary, build.equal(unit_power(build, base, exponent), result)));
  cases.push_back(
      build.implies(build.less(build.constant(kLargestExponent), exponent), within(build, base, 1)));
  return build.all_of(cases);
}

Term element_of_constants(Call& call) {
  const Term position = position_from_zero(call);
  return call.scalars(1).empty() ? call.build.constant(0) : call.build.lookup(position, call.table(1));
}

Term element_of_variables(Call& call) {
  const Term position = position_from_zero(call);
  return call.scalars(1).empty() ? call.build.constant(0) : call.build.element(position, call.terms(1));
}

Term first_that_holds(Call& call) {
  call.check_same_length(0, 1);
  const std::vector<Term> conditions = call.terms(0);
  const std::vector<Term> values = call.terms(1);
  call.check(!conditions.empty() && conditions.back() == Terms::kTrue, "its last condition must be true");
  Term value = values.back();
  for (std::size_t at = values.size() - 1; at-- > 0;)
    value = call.build.choice(conditions[at], values[at], value);
  return value;
}

}  // namespace btlang::flatzinc
