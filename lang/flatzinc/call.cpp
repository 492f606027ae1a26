#include "lang/flatzinc/call.hpp"

#include <fmt/format.h>

#include <array>

#include "lang/flatzinc/builtins.hpp"

namespace btlang::flatzinc {

std::vector<Term> Call::terms(std::size_t position, Int base) {
  std::vector<Term> items;
  items.reserve(scalars(position).size());
  for (const Scalar item : scalars(position)) {
    items.push_back(base == 0 ? term(item) : build.affine(1, term(item), -base));
  }
  return items;
}

std::vector<Int> Call::numbers(std::size_t position) const {
  std::vector<Int> items;
  items.reserve(scalars(position).size());
  for (const Scalar item : scalars(position)) items.push_back(number(item));
  return items;
}

TableId Call::table(std::size_t position) {
  const auto [entry, is_new] = tables_.try_emplace(argument(position));
  if (is_new) entry->second = build.constants(ConstantTable(numbers(position)));
  return entry->second;
}

void Call::need(Term condition) {
  if (condition != Terms::kTrue) needs_.push_back(condition);
}

void Call::need_between(std::size_t position, Int min, Int max) {
  const Interval declared = program_->bounds(scalars(position)[0]);
  if (declared.min < min || declared.max > max) need(build.member(term(position), Domain(min, max)));
}

void Call::check(bool fits, std::string_view fault) const {
  if (!fits) throw program_->error(statement_->line, fmt::format("{}: {}", statement_->builtin->name, fault));
}

void Call::check_same_length(std::size_t first, std::size_t second) const {
  check(scalars(first).size() == scalars(second).size(), "its arrays must be equally long");
}

Term same(TermBuilder& build, Term left, Term right) {
  if (left == right) return Terms::kTrue;
  if (!build.terms().is_condition(left) || !build.terms().is_condition(right)) {
    return build.equal(left, right);
  }
  if (right == Terms::kTrue) return left;
  return build.negation(build.odd_number_of(std::array{left, right}));
}

}  // namespace btlang::flatzinc
