#include "runtime/compile/function_encoding.hpp"

#include <algorithm>
#include <array>

#include "runtime/compile/linear_encoding.hpp"
#include "runtime/model/meaning.hpp"
#include "runtime/model/term_bounds.hpp"

namespace btlang {
namespace {

using Relation = Linear::Relation;

constexpr Interval kAnyValue{-kMaxMagnitude, kMaxMagnitude};

View result_in(ProblemBuilder& builder, const Domain& domain, Target target) {
  if (!target) return builder.add_variable(domain);
  builder.narrow(*target, domain);
  return *target;
}

View result_in(ProblemBuilder& builder, Interval bounds, Target target) {
  return result_in(builder, Domain(std::max(bounds.min, kAnyValue.min), std::min(bounds.max, kAnyValue.max)),
                   target);
}

Interval bounds_of_result(const ProblemBuilder& builder, Op op, std::span<const View> operands) {
  std::vector<Interval> bounds;
  bounds.reserve(operands.size());
  for (const View operand : operands) bounds.push_back(builder.bounds(operand));
  return result_bounds(op, bounds);
}

// Makes the index start at 0 and end at the last item, repeating the items at the ends where it overshoots.
template <class Item>
View fit_index(ProblemBuilder& builder, View index, std::vector<Item>& items) {
  const Int last_key = std::ssize(items) - 1;
  if (builder.width(index) > 4 * items.size() + builder.parameters().values_in_map) {
    index = add_maximum(builder, {index, builder.constant(0)});
    index = -add_maximum(builder, {-index, builder.constant(-last_key)});
  }
  const Interval keys = builder.bounds(index);
  std::vector<Item> reached;
  reached.reserve(builder.width(index));
  for (Int key = keys.min; key <= keys.max; ++key)
    reached.push_back(items[std::clamp<Int>(key, 0, last_key)]);
  if (index.var.negated()) {
    std::ranges::reverse(reached);
    index = -index;
  }
  items = std::move(reached);
  builder.keep_values(index, builder.parameters().values_when_key);
  return {index.var, -builder.min(View{index.var})};
}

// A function whose operands are all fixed but one, of few values.
Target try_as_lookup(ProblemBuilder& builder, Op op, const std::vector<View>& operands, Target target) {
  const auto is_open = [&](View operand) { return !builder.fixed(operand); };
  const auto open = std::ranges::find_if(operands, is_open);
  const View argument = open == operands.end() ? operands[0] : *open;
  if (std::ranges::count_if(operands, is_open) > 1 ||
      builder.width(argument) > builder.parameters().values_in_map)
    return {};
  std::vector<Int> inputs;
  inputs.reserve(operands.size());
  for (const View operand : operands) inputs.push_back(builder.min(operand));
  Int& varied = inputs[open == operands.end() ? 0 : open - operands.begin()];
  std::vector<Int> values;
  for (; varied <= builder.max(argument); ++varied)
    values.push_back(meaning(builder.problem().model->terms, op, inputs, {}));
  return add_lookup(builder, {argument.var, -builder.min(View{argument.var})}, std::move(values), target);
}

Target try_as_product(ProblemBuilder& builder, View left, View right, Target target) {
  for (const auto& [factor, other] : {std::pair(left, right), std::pair(right, left)}) {
    if (builder.fixed(factor)) {
      return equate(builder, view_of_form(builder, LinearForm().add(builder.min(factor), other), kAnyValue),
                    target);
    }
    if (builder.bounds(factor) == Interval{0, 1}) {
      return add_choice(builder, builder.at_least(factor, 1), other, builder.constant(0), target);
    }
  }
  const bool flip_left = builder.max(left) <= 0;
  const bool flip_right = builder.max(right) <= 0;
  if ((!flip_left && builder.min(left) < 0) || (!flip_right && builder.min(right) < 0)) return {};
  const View result =
      result_in(builder, bounds_of_result(builder, Op::Product, std::array{left, right}), target);
  builder.add(Product{flip_left ? -left : left, flip_right ? -right : right,
                      flip_left != flip_right ? -result : result});
  return result;
}

// dividend == quotient * divisor + remainder, with the remainder below the divisor.
Target try_as_division(ProblemBuilder& builder, Op op, View dividend, View divisor, Target target) {
  if (builder.min(divisor) <= 0 || (!builder.fixed(divisor) && builder.min(dividend) < 0)) return {};
  const auto part = [&](Op which) {
    return result_in(builder, bounds_of_result(builder, which, std::array{dividend, divisor}),
                     which == op ? target : Target());
  };
  const View quotient = part(Op::Quotient);
  const View remainder = part(Op::Remainder);
  add_linear(builder, difference(remainder, divisor).add(Wide{1}), Relation::AtMost);
  LinearForm excess = difference(remainder, dividend);
  if (builder.fixed(divisor)) {
    excess.add(builder.min(divisor), quotient);
  } else {
    const View multiple = builder.add_variable({0, builder.max(dividend)});
    builder.add(Product{quotient, divisor, multiple});

    excess.add(1, multiple);
  }
  add_linear(builder, excess, Relation::Equal);
  return op == Op::Quotient ? quotient : remainder;
}

View add_abs(ProblemBuilder& builder, View operand, Target target) {
  if (builder.min(operand) >= 0) return equate(builder, operand, target);
  if (builder.max(operand) <= 0) return equate(builder, -operand, target);
  return add_maximum(builder, {operand, -operand},
                     result_in(builder, bounds_of_result(builder, Op::Abs, std::array{operand}), target));
}

}  // namespace

View by_value(ProblemBuilder& builder, View view) {
  if (!view.var.negated()) return view;
  if (builder.fixed(view)) return builder.constant(builder.min(view));
  return equate(builder, view, builder.add_variable(builder.domain(view)));
}

View equate(ProblemBuilder& builder, View view, Target target) {
  if (target) add_linear(builder, difference(view, *target), Relation::Equal);
  return target.value_or(view);
}

View add_lookup(ProblemBuilder& builder, View index, std::vector<Int> values, Target target) {
  index = fit_index(builder, index, values);
  std::vector<Int> reached;
  for (const Int key : builder.domain(index).values()) reached.push_back(values[key]);
  const Domain results = Domain::of_values(reached);
  if (results.fixed()) return equate(builder, builder.constant(results.min()), target);
  const View result = by_value(builder, result_in(builder, results, target));
  builder.add(Lookup{index, std::move(values), result});
  return result;
}

View add_element(ProblemBuilder& builder, View index, std::vector<View> items, Target target) {
  index = fit_index(builder, index, items);
  if (builder.fixed(index)) return equate(builder, items[0], target);
  std::vector<Interval> reached;
  for (const Int key : builder.domain(index).values()) {
    const Domain values = builder.domain(items[key]);
    reached.insert(reached.end(), values.intervals().begin(), values.intervals().end());
  }
  const View result = by_value(builder, result_in(builder, Domain::of_intervals(std::move(reached)), target));
  if (builder.width(result) <= 2 && builder.keeps_values(index)) {
    for (const Int key : builder.domain(index).values()) {
      add_linear(builder, difference(items[key], result), Relation::Equal, builder.equals(index, key));
    }
    if (builder.learning() && builder.fixed(result)) return result;
  }
  for (View& item : items) item = by_value(builder, item);
  builder.add(Element{index, std::move(items), result});
  return result;
}

View add_choice(ProblemBuilder& builder, Lit condition, View then, View otherwise, Target target) {
  if (builder.max(then) <= builder.min(otherwise)) {
    std::swap(then, otherwise);
    condition = ~condition;
  }
  if (builder.min(then) < builder.max(otherwise)) {
    return add_element(builder, builder.view_of(condition), {otherwise, then}, target);
  }
  const View result = result_in(builder, Interval{builder.min(otherwise), builder.max(then)}, target);
  add_linear(builder, difference(result, then), Relation::AtMost);
  add_linear(builder, difference(otherwise, result), Relation::AtMost);
  add_linear(builder, difference(then, result), Relation::AtMost, condition);
  add_linear(builder, difference(result, otherwise), Relation::AtMost, ~condition);
  return result;
}

View add_maximum(ProblemBuilder& builder, std::vector<View> items, Target target) {
  const Interval bounds = bounds_of_result(builder, Op::Max, items);
  std::erase_if(items, [&](View item) { return builder.max(item) < bounds.min; });
  if (items.size() == 1) return equate(builder, items[0], target);
  const View result = result_in(builder, bounds, target);
  builder.add(Maximum{std::move(items), result});
  return result;
}

View add_arithmetic(ProblemBuilder& builder, Term term, std::vector<View> operands, Target target) {
  const Op op = builder.problem().model->terms.op(term);
  Target result;
  if (op == Op::Abs && builder.learning()) return add_abs(builder, operands[0], target);
  if (op == Op::Product) result = try_as_product(builder, operands[0], operands[1], target);
  if (!result) result = try_as_lookup(builder, op, operands, target);
  if (!result && op == Op::Abs) result = add_abs(builder, operands[0], target);
  if (!result && (op == Op::Quotient || op == Op::Remainder)) {
    result = try_as_division(builder, op, operands[0], operands[1], target);
  }
  if (result) return *result;
  const View bounded = result_in(builder, bounds_of_result(builder, op, operands), target);
  return add_function(builder, term, std::move(operands), bounded);
}

View add_function(ProblemBuilder& builder, Term term, std::vector<View> operands, Target target) {
  const View result = result_in(builder, builder.problem().model->terms.bounds(term), target);
  builder.add(Function{term, std::move(operands), result});
  return result;
}

}  // namespace btlang
