#include "lang/flatzinc/builtins.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "lang/flatzinc/functions.hpp"
#include "lang/flatzinc/globals.hpp"

namespace btlang::flatzinc {
namespace {

std::vector<Addend> addends(Call& call) {
  call.check_same_length(0, 1);
  const auto coefficients = call.scalars(0);
  const auto items = call.scalars(1);
  std::vector<Addend> result;
  result.reserve(items.size() + 1);
  for (std::size_t at = 0; at < items.size(); ++at) {
    result.push_back({call.number(coefficients[at]), call.term(items[at])});
  }
  return result;
}

Term linear_equal(Call& call) { return call.build.is_zero(addends(call), -call.number(2)); }

Term linear_not_equal(Call& call) { return call.build.negation(linear_equal(call)); }

Term linear_at_most(Call& call) { return call.build.at_most_zero(addends(call), -call.number(2)); }

Term linear_equals_variable(Call& call) {
  std::vector<Addend> difference = addends(call);
  difference.push_back({-1, call.term(2)});
  return call.build.is_zero(difference, 0);
}

Term is_sum(Call& call) {
  return call.build.is_zero(std::array<Addend, 3>{{{1, call.term(0)}, {1, call.term(1)}, {-1, call.term(2)}}},
                            0);
}

Term clause(Call& call) {
  std::vector<Term> literals = call.terms(0);
  for (const Scalar negative : call.scalars(1)) literals.push_back(call.build.negation(call.term(negative)));
  return call.build.any_of(literals);
}

Term first_argument(Call& call) { return call.term(0); }

Term differ(Call& call) { return call.build.negation(same(call.build, call.term(0), call.term(1))); }

Term false_then_true(Call& call) { return call.build.both(call.build.negation(call.term(0)), call.term(1)); }

Term is_member(Call& call) { return call.build.member(call.term(0), call.set(1)); }

template <Term (TermBuilder::*Operation)(Term)>
Term of_one(Call& call) {
  return (call.build.*Operation)(call.term(0));
}

template <Term (TermBuilder::*Operation)(Term, Term)>
Term of_two(Call& call) {
  const Term left = call.term(0);
  return (call.build.*Operation)(left, call.term(1));
}

using ListOperation = Term (TermBuilder::*)(std::span<const Term>);

template <ListOperation Operation>
Term of_array(Call& call) {
  return (call.build.*Operation)(call.terms(0));
}

template <ListOperation Operation>
Term extreme_of_two(Call& call) {
  return (call.build.*Operation)(std::array{call.term(0), call.term(1)});
}

template <ListOperation Operation>
Term extreme_of_array(Call& call) {
  if (!call.scalars(1).empty()) return (call.build.*Operation)(call.terms(1));
  call.need(Terms::kFalse);
  return call.build.constant(0);
}

constexpr std::array kBuiltins = std::to_array<Builtin>({
    {"int_lin_eq", "CIc", linear_equal},
    {"int_lin_ne", "CIc", linear_not_equal},
    {"int_lin_le", "CIc", linear_at_most},
    {"int_eq", "ii", first_argument, 1},
    {"int_ne", "ii", differ},
    {"int_le", "ii", of_two<&TermBuilder::less_equal>},
    {"int_lt", "ii", of_two<&TermBuilder::less>},
    {"int_plus", "iii", is_sum},
    {"int_abs", "ii", of_one<&TermBuilder::abs>, 1},
    {"int_times", "iii", of_two<&TermBuilder::product>, 2, is_product_without_overflow},
    {"int_div", "iii", truncated_quotient, 2},
    {"int_mod", "iii", truncated_remainder, 2},
    {"int_pow", "iii", power, 2, is_power_without_overflow},
    {"int_pow_fixed", "ici", power, 2, is_power_without_overflow},
    {"int_min", "iii", extreme_of_two<&TermBuilder::min>, 2},
    {"int_max", "iii", extreme_of_two<&TermBuilder::max>, 2},
    {"array_int_minimum", "iI", extreme_of_array<&TermBuilder::min>, 0},
    {"array_int_maximum", "iI", extreme_of_array<&TermBuilder::max>, 0},
    {"array_int_element", "iCi", element_of_constants, 2},
    {"array_var_int_element", "iIi", element_of_variables, 2},
    {"set_in", "is", is_member},

    {"bool2int", "bi", first_argument, 1},
    {"bool_eq", "bb", first_argument, 1},
    {"bool_not", "bb", of_one<&TermBuilder::negation>, 1},
    {"bool_ne", "bb", differ},
    {"bool_xor", "bb", differ},
    {"bool_le", "bb", of_two<&TermBuilder::implies>},
    {"bool_lt", "bb", false_then_true},
    {"bool_and", "bb", of_two<&TermBuilder::both>},
    {"bool_or", "bb", of_two<&TermBuilder::either>},
    {"bool_clause", "BB", clause},
    {"bool_lin_eq", "CBi", linear_equals_variable},
    {"bool_lin_le", "CBc", linear_at_most},
    {"array_bool_and", "B", of_array<&TermBuilder::all_of>},
    {"array_bool_or", "B", of_array<&TermBuilder::any_of>},
    {"array_bool_xor", "B", of_array<&TermBuilder::odd_number_of>},
    {"array_bool_element", "iCb", element_of_constants, 2},
    {"array_var_bool_element", "iBb", element_of_variables, 2},

    {"fzn_if_then_else_var_int", "BIi", first_that_holds, 2},
    {"fzn_all_different_int", "I", all_different},
    {"fzn_disjunctive", "II", disjunctive},
    {"fzn_cumulative", "IIIi", cumulative},
    {"btlang_all_different_except", "IC", all_different_except},
    {"btlang_circuit", "Ic", circuit},
    {"btlang_subcircuit", "Ic", subcircuit},
    {"btlang_inverse", "IcIc", inverse},
    {"btlang_table_int", "IC", table},
    {"btlang_table_bool", "BC", table},
    {"btlang_regular", "IsCcs", regular},
    {"btlang_connected", "BC", connected},
});

const Builtin* find_builtin(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Builtin*> by_name;
    for (const Builtin& builtin : kBuiltins) by_name.emplace(builtin.name, &builtin);
    return by_name;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : found->second;
}

Term plain_condition(Call& call) {
  const Builtin& builtin = *call.statement().builtin;
  if (!builtin.result) return builtin.build(call);
  try {
    const Term value = builtin.build(call);
    return same(call.build, value, call.term(*builtin.result));
  } catch (const Overflow&) {
    if (builtin.without_overflow == nullptr) throw;
    return builtin.without_overflow(call);
  }
}

// Under reification, a function that is undefined makes only its own truth false.
Term reified_condition(Call& call) {
  const Term holds = plain_condition(call);
  if (call.needs().empty()) return holds;
  std::vector<Term> all = std::exchange(call.needs(), {});
  all.push_back(holds);
  return call.build.all_of(all);
}

}  // namespace

std::optional<Predicate> find_predicate(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, Form>, 3> kSuffixes{
      {{"_reif", Form::Reified}, {"_imp", Form::HalfReified}, {"", Form::Plain}}};
  const auto [suffix, form] =
      *std::ranges::find_if(kSuffixes, [&](const auto& each) { return name.ends_with(each.first); });
  const Builtin* builtin = find_builtin(name.substr(0, name.size() - suffix.size()));
  return builtin == nullptr ? std::nullopt : std::optional(Predicate{builtin, form});
}

bool is_linear_equation(const Statement& statement) {
  return statement.form == Form::Plain && statement.builtin->build == linear_equal;
}

std::optional<std::size_t> result_position(const Statement& statement) {
  if (statement.form == Form::Reified) return statement.arity - 1;
  return statement.form == Form::Plain ? statement.builtin->result : std::nullopt;
}

Term result_of(Call& call) {
  const Statement& statement = call.statement();
  return statement.form == Form::Plain ? statement.builtin->build(call) : reified_condition(call);
}

Term condition_of(Call& call) {
  const Statement& statement = call.statement();
  if (statement.form == Form::Plain) return plain_condition(call);
  const Term holds = reified_condition(call);
  const Term truth = call.term(statement.arity - 1U);
  return statement.form == Form::Reified ? same(call.build, holds, truth) : call.build.implies(truth, holds);
}

}  // namespace btlang::flatzinc
