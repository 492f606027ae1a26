// The arithmetic of Algebra.
#include <fmt/format.h>

#include <array>

#include "lang/error.hpp"
#include "lang/eval/algebra.hpp"
#include "lang/eval/checks.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/long_text.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

// Leaves room to add such offsets in 128 bits.
constexpr Wide kMaxOffset = Wide{1} << 124U;

Wide bounded_product(Wide value, Int factor) {
  Wide product = 0;
  if (__builtin_mul_overflow(value, factor, &product) || magnitude(product) > kMaxOffset) throw Overflow();
  return product;
}

Value apply_to_constants(Operator op, const Value& left, const Value& right) {
  switch (op) {
    case Operator::Add: return exact::sum(left, right);
    case Operator::Subtract: return exact::difference(left, right);
    case Operator::Multiply: return exact::product(left, right);
    case Operator::Divide: return exact::quotient(left, right);
    case Operator::FloorDivide: return exact::floor_quotient(left, right);
    case Operator::Modulo: return exact::floor_remainder(left, right);
    default: return exact::power(left, need_integer(right, "an exponent"));
  }
}

bool is_sequence(const Value& value) { return value.is(Kind::List) || value.is(Kind::String); }

Value joined(const Value& left, const Value& right) {
  if (left.is(Kind::String)) {
    const std::size_t size = left.as_string().size() + right.as_string().size();
    check_text_size(size);
    std::string text;
    text.reserve(size);
    for (const Value* part : {&left, &right}) append_long(text, part->as_string());
    return Value::owning_string(std::move(text));
  }
  check_item_count(Wide{left.size()} + right.size());
  std::vector<Value> items;
  items.reserve(left.size() + right.size());
  for (const Value* part : {&left, &right}) {
    for (Value item : *part) items.push_back(std::move(item));
  }
  return Value::list(std::move(items));
}

Value repeated(const Value& sequence, const Value& count) {
  const Int times = sequence.size() == 0 ? 0 : std::max<Int>(need_integer(count, "a number of repeats"), 0);
  if (sequence.is(Kind::String)) {
    check_text_size(Wide{times} * sequence.as_string().size());
    const std::size_t size = static_cast<std::size_t>(times) * sequence.as_string().size();
    std::string text;
    text.reserve(size);
    text = sequence.as_string().substr(0, size);
    while (text.size() < size) append_long(text, std::string_view(text).substr(0, size - text.size()));
    return Value::owning_string(std::move(text));
  }
  check_item_count(Wide{times} * sequence.size());
  std::vector<Value> items;
  items.reserve(static_cast<std::size_t>(times) * sequence.size());
  for (Int done = 0; done < times; ++done) {
    poll_stop_at(static_cast<std::size_t>(done));
    for (Value item : sequence) items.push_back(std::move(item));
  }
  return Value::list(std::move(items));
}

}  // namespace

Value Algebra::apply(Operator op, const Value& left, const Value& right) {
  if (left.is_numeric() && right.is_numeric()) return apply_to_constants(op, left, right);
  // Cells that were meant as numbers must not be joined or repeated as text.
  for (const Value* operand : {&left, &right}) {
    const bool joins_text = op == Operator::Add && left.is(Kind::String) && right.is(Kind::String) &&
                            (left.stray_cause() == nullptr || right.stray_cause() == nullptr);
    if (operand->stray_cause() != nullptr && !joins_text) throw_not_a_number(*operand);
  }
  if (op == Operator::Add && is_sequence(left) && left.kind() == right.kind()) return joined(left, right);
  if (op == Operator::Multiply && is_sequence(left)) return repeated(left, right);
  if (op == Operator::Multiply && is_sequence(right)) return repeated(right, left);
  if (op == Operator::Multiply) return multiply(left, right);
  if (op == Operator::Power) return power(left, right);
  if (op != Operator::Add && op != Operator::Subtract) return divide(op, left, right);
  Traits traits;
  start_sum();
  add_to_sum(1, left, traits);
  add_to_sum(op == Operator::Add ? 1 : -1, right, traits);
  return finish_sum(traits);
}

void Algebra::start_sum() {
  addends_.clear();
  offset_ = 0;
  denominator_ = 1;
}

void Algebra::add_to_sum(Int sign, const Value& value, Traits& traits) {
  const Scaled scaled =
      value.is_numeric() ? Scaled{.denominator = value.as_number().denominator()} : number(value, traits);
  Int coefficient = sign;
  if (scaled.denominator != denominator_) {
    const Int common = common_denominator(denominator_, scaled.denominator);
    if (const Int growth = common / denominator_; growth != 1) {
      for (Addend& addend : addends_) addend.coefficient = checked(Wide{addend.coefficient} * growth);
      offset_ = bounded_product(offset_, growth);
      denominator_ = common;
    }
    coefficient *= common / scaled.denominator;
  }
  if (value.is_numeric()) {
    offset_ = bounded_product(offset_ + (Wide{coefficient} * value.as_number().numerator()), 1);
  } else {
    poll_stop_at(addends_.size());
    addends_.push_back({coefficient, scaled.term});
  }
}

void Algebra::subtract(const Value& left, const Value& right, Traits& traits) {
  start_sum();
  add_to_sum(1, left, traits);
  add_to_sum(-1, right, traits);
}

Value Algebra::finish_sum(const Traits& traits) {
  return make_number({builder_.sum(addends_, checked(offset_)), denominator_}, traits);
}

Value Algebra::difference(std::span<const Value> added, std::span<const Value> subtracted) {
  Traits traits;
  start_sum();
  for (const Value& value : added) add_to_sum(1, value, traits);
  for (const Value& value : subtracted) add_to_sum(-1, value, traits);
  return finish_sum(traits);
}

Value Algebra::sum(std::span<const Value> values, Int offset) {
  if (std::ranges::all_of(values, &Value::is_numeric)) {
    Value total = Value::integer(offset);
    for (std::size_t at = 0; at < values.size(); ++at) {
      poll_stop_at(at);
      total = exact::sum(total, values[at]);
    }
    return total;
  }
  Traits traits;
  start_sum();
  offset_ = offset;
  for (const Value& value : values) add_to_sum(1, value, traits);
  return finish_sum(traits);
}

Value Algebra::scale(const Value& value, Number factor) {
  Traits traits;
  const Scaled scaled = number(value, traits);
  factor = factor / Number(scaled.denominator);
  return make_number({builder_.affine(factor.numerator(), scaled.term), factor.denominator()}, traits);
}

Value Algebra::negative(const Value& value) {
  return value.is_numeric() ? exact::negative(value) : scale(value, Number(-1));
}

Value Algebra::multiply(const Value& left, const Value& right) {
  if (left.is_numeric()) return scale(right, left.as_number());
  if (right.is_numeric()) return scale(left, right.as_number());
  Traits traits;
  const Scaled first = number(left, traits);
  const Scaled second = number(right, traits);
  return make_number(
      {builder_.product(first.term, second.term), checked(Wide{first.denominator} * second.denominator)},
      traits);
}

Value Algebra::divide(Operator op, const Value& left, const Value& right) {
  Traits traits;
  const Scaled dividend = number(left, traits);
  const Scaled divisor = number(right, traits);
  if (right.is_numeric() && right.as_number() == Number()) throw Error("division by zero");
  if (op == Operator::Divide && right.is_numeric()) return scale(left, Number(1) / right.as_number());
  if (op == Operator::Divide && right.as_symbol().traits.variable) {
    throw Error("`/` needs a constant divisor, but this one depends on variables",
                "use `//` to round down, or multiply out: `a / b == c` is `a == c * b`");
  }
  const Int denominator = common_denominator(dividend.denominator, divisor.denominator);
  const Term top = rescale(dividend, denominator);
  const Term bottom = rescale(divisor, denominator);
  require(builder_.not_equal(bottom, builder_.constant(0)), traits);
  if (op == Operator::Modulo) return make_number({builder_.remainder(top, bottom), denominator}, traits);
  return make_number({builder_.quotient(top, bottom)}, traits);
}

Value Algebra::power(const Value& base, const Value& exponent) {
  Traits traits;
  const Scaled scaled = number(base, traits);
  if (exponent.is_numeric() && need_integer(exponent, "an exponent") < 0) {
    throw Error("a negative exponent needs a constant base",
                "multiply out: `x ** -2 == c` is `1 == c * x ** 2`");
  }
  const Term times = integer(exponent, traits);
  require(builder_.less_equal(builder_.constant(0), times), traits);
  const Term numerator = builder_.power(scaled.term, times);
  if (scaled.denominator == 1) return make_number({numerator}, traits);
  // (a / d) ** y is a ** y * d ** (most - y) over d ** most.
  const Int most = std::max<Int>(terms().bounds(times).max, 0);
  const Term rest = builder_.affine(-1, builder_.max(std::array{times, builder_.constant(0)}), most);
  return make_number(
      {builder_.product(numerator, builder_.power(builder_.constant(scaled.denominator), rest)),
       checked(saturating_power(scaled.denominator, most))},
      traits);
}

Value Algebra::absolute(const Value& value) {
  if (value.is_integer()) return Value::integer(magnitude(value.as_integer()));
  if (value.is_numeric()) {
    const bool is_negative = std::is_lt(exact::compare(value, Value::integer(0)));
    return is_negative ? exact::negative(value) : sum({&value, 1});
  }
  Traits traits;
  const Scaled scaled = number(value, traits);
  return make_number({builder_.abs(scaled.term), scaled.denominator}, traits);
}

Value Algebra::extreme(std::span<const Value> values, bool largest) {
  if (values.empty())
    throw Error(fmt::format("an empty collection has no {} item", largest ? "largest" : "smallest"));
  if (std::ranges::all_of(values, &Value::is_constant)) {
    const Value* best = values.data();
    for (std::size_t step = 0; const Value& value : values) {
      poll_stop_at(step++);
      if (value.stray_cause() != nullptr) throw_not_a_number(value);
      if (largest ? precedes(*best, value) : precedes(value, *best)) best = &value;
    }
    return *best;
  }
  Traits traits;
  const Column items = column(values, traits);
  if (items.coding.type == Coding::Type::String) throw_not_a_number(values[0]);
  return make(largest ? builder_.max(items.terms) : builder_.min(items.terms), items.coding, traits);
}

}  // namespace btlang
