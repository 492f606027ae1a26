// The conditions and choices of Algebra.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/error.hpp"
#include "lang/eval/algebra.hpp"
#include "lang/eval/checks.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

std::string describe_shape(const Value& value) {
  if (value.is(Kind::List)) return fmt::format("a list of {}", value.size());
  return value.is(Kind::Map) ? fmt::format("a map with the keys {}", brief(value.keys())) : describe(value);
}

[[noreturn]] void throw_other_shape(const Value& first, const Value& other) {
  throw Error(
      fmt::format("values that variables choose among must have one shape, but one is {} and another {}",
                  describe_shape(first), describe_shape(other)));
}

// The item of `part` that stands where item `position` of `first` does.
Value matching_item(const Value& first, const Value& part, std::size_t position) {
  if (part.is(Kind::List)) return part.at(position);
  const auto item = part.find(first.keys().at(position));
  if (!item) throw_other_shape(first, part);
  return *item;
}

}  // namespace

Value Algebra::negation(const Value& value) {
  if (value.is(Kind::Bool)) return Value::boolean(!value.as_bool());
  Traits traits;
  const Term term = two_way_condition(value, traits);
  return make_condition(builder_.negation(term), traits);
}

Value Algebra::connect(Operator op, const Value& left, const Value& right) {
  Traits traits;
  if (op == Operator::Xor || op == Operator::Iff) {
    const Term odd =
        builder_.odd_number_of(std::array{two_way_condition(left, traits), two_way_condition(right, traits)});
    return make_condition(op == Operator::Xor ? odd : builder_.negation(odd), traits);
  }
  const Term first = op == Operator::Implies ? condition(negation(left), traits) : condition(left, traits);
  const Term second = condition(right, traits);
  return make_condition(op == Operator::And ? builder_.both(first, second) : builder_.either(first, second),
                        traits);
}

std::vector<Term> Algebra::conditions(std::span<const Value> values, Traits& traits) {
  std::vector<Term> terms;
  terms.reserve(values.size());
  for (const Value& value : values) {
    poll_stop_at(terms.size());
    terms.push_back(condition(value, traits));
  }
  return terms;
}

Value Algebra::all_of(std::span<const Value> values) {
  Traits traits;
  const Term term = builder_.all_of(conditions(values, traits));
  return make_condition(term, traits);
}

Value Algebra::any_of(std::span<const Value> values) {
  Traits traits;
  const Term term = builder_.any_of(conditions(values, traits));
  return make_condition(term, traits);
}

Value Algebra::choose(const Value& condition, const Value& then, const Value& otherwise) {
  Traits traits;
  const Term chosen = two_way_condition(condition, traits);
  if (!traits.variable) return chosen == Terms::kTrue ? then : otherwise;
  return pick(chosen, std::array{otherwise, then}, traits);
}

Value Algebra::pick(Term position, std::span<const Value> parts, const Traits& traits) {
  if (parts.empty())
    return Value::symbol(
        {.coding = {.typeless = true}, .traits = {.defined = Terms::kFalse, .variable = traits.variable}});
  const Value& first = parts[0];
  for (const Value& part : parts) {
    if (!first.is_collection() && !part.is_collection()) continue;
    if (part.kind() != first.kind() || part.size() != first.size()) throw_other_shape(first, part);
  }
  if (!first.is_collection()) return pick_single(position, parts, traits);
  check_item_count(Wide{first.size()} * parts.size());
  std::vector<Value> picked(first.size());
  std::vector<Value> candidates(parts.size());
  for (std::size_t item = 0; item < picked.size(); ++item) {
    poll_stop();
    for (std::size_t part = 0; part < parts.size(); ++part)
      candidates[part] = matching_item(first, parts[part], item);
    picked[item] = pick(position, candidates, traits);
  }
  return shaped_like(first, std::move(picked));
}

Value Algebra::pick_single(Term position, std::span<const Value> parts, Traits traits) {
  if (std::ranges::all_of(parts, [](const Value& part) { return part.is(Kind::None); })) return {};
  const bool is_choice = parts.size() == 2 && terms().is_condition(position);
  if (!is_choice && std::ranges::all_of(parts, &Value::is_constant)) {
    const ConstantColumn constants = constant_column(parts);
    return make(builder_.lookup(position, constants.table), constants.coding, traits);
  }
  const Coding coding = common_coding(parts);
  std::vector<Term> items;
  std::vector<Term> defined;
  for (const Value& part : parts) {
    poll_stop_at(items.size());
    Traits own;
    items.push_back(coding.type == Coding::Type::Bool ? condition(part, own) : encode(part, coding, own));
    defined.push_back(std::exchange(own.defined, Terms::kTrue));
    merge(own, traits);
  }
  const auto chosen = [&](std::span<const Term> terms) {
    return is_choice ? builder_.choice(position, terms[1], terms[0]) : builder_.element(position, terms);
  };
  if (std::ranges::count(defined, Terms::kTrue) < std::ssize(defined)) require(chosen(defined), traits);
  return make(chosen(items), coding, traits);
}

Value Algebra::global(Op op, std::span<const Term> operands, std::span<const Int> numbers,
                      const Traits& traits) {
  const Term term = builder_.global(op, operands, numbers);
  if (is_global(terms().op(term))) first_global_ = std::min(first_global_, term);
  return make_condition(term, traits);
}

}  // namespace btlang
