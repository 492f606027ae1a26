#include "lang/flatzinc/expression_stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "lang/limits.hpp"

namespace btlang::flatzinc {
namespace {

using Kind = Value::Kind;

constexpr std::size_t kShortestDeclaration = 16;
constexpr std::size_t kMostItems = Scalar::kLargestConstant;

Value number_value(Int number) { return {Kind::Number, true, number == 0 || number == 1, 0, number}; }

}  // namespace

ExpressionStack::ExpressionStack(std::string_view text, Program& program)
    : text_(text), program_(&program), names_(text.size() / kShortestDeclaration), counted_to_(text.data()) {
  names_["false"] = number_value(0);
  names_["true"] = number_value(1);
}

void ExpressionStack::push_integer(std::string_view digits) {
  const bool negative = digits.starts_with('-');
  std::string_view rest = digits.substr(negative || digits.starts_with('+') ? 1 : 0);
  const int base = rest.starts_with("0x") ? 16 : rest.starts_with("0o") ? 8 : 10;
  if (base != 10) rest.remove_prefix(2);
  std::uint64_t size = 0;
  if (std::from_chars(rest.begin(), rest.end(), size, base).ec != std::errc() || size > 1ULL << 63U) {
    fail(digits.data(), fmt::format("{:.40} does not fit in 64 bits", digits));
  }
  const auto number = static_cast<Int>(std::min<std::uint64_t>(size, kInfinity));
  values_.push_back(number_value(negative ? -number : number));
}

void ExpressionStack::push_infinity(std::string_view word) {
  values_.push_back(number_value(word.starts_with('-') ? -kInfinity : kInfinity));
}

void ExpressionStack::push_word(std::string_view word) {
  values_.push_back(
      {Kind::Word, false, false, static_cast<std::uint32_t>(word.size()), word.data() - text_.data()});
}

void ExpressionStack::look_up(std::string_view /*at*/) {
  const std::string_view name = spelling(values_.back());
  if (const std::optional<Value>& value = names_[name]) {
    values_.back() = *value;
  } else if (!allows_unknown_words_) {
    fail(name.data(), fmt::format("'{}' is not declared", name));
  }
}

void ExpressionStack::index_array(std::string_view at) {
  const Int index = pop().number;
  look_up(at);
  const Value array = pop();
  if (array.kind != Kind::Array || index < 1 || index > array.size) {
    fail(at.data(), fmt::format("there is no item {} here", index));
  }
  const Scalar item = (*program_)[array.slice()][index - 1];
  if (array.constant || !item.is_variable()) {
    values_.push_back(number_value(program_->bounds(item).min));
  } else {
    values_.push_back(
        {Kind::Variable, false, program_->variables[item.variable()].boolean, 0, item.variable()});
  }
}

void ExpressionStack::make_range(std::string_view at) {
  const Value max = pop();
  const Value min = pop();
  if (min.kind == Kind::Float || max.kind == Kind::Float) return push_float(at);
  if (min.number == kInfinity || max.number == -kInfinity)
    fail(at.data(), "this range does not fit in 64 bits");
  push_set({min.number, max.number});
}

// The parser recurses once for each open bracket.
void ExpressionStack::open_list(std::string_view bracket) {
  if (depth() == kMaxFlatZincNesting) {
    fail(bracket.data(), fmt::format("brackets are nested more than {} deep", kMaxFlatZincNesting));
  }
  openings_.push_back(values_.size());
}

void ExpressionStack::drop_list() {
  values_.resize(openings_.back());
  openings_.pop_back();
}

void ExpressionStack::close_array(std::string_view at) {
  Value array{Kind::Other};
  if (std::ranges::all_of(list(), &Value::is_scalar)) {
    array = {Kind::Array, true, true, static_cast<std::uint32_t>(list().size()),
             std::ssize(program_->scalars)};
    for (const Value& item : list()) {
      array.constant = array.constant && item.constant;
      array.boolean = array.boolean && item.boolean;
      slice_of(item, at);
    }
  } else {
    last_ranges_.clear();
    for (const Value& item : list()) {
      if (item.kind != Kind::Set) continue;
      const Domain& set = program_->sets[item.slice().first];
      last_ranges_.push_back(set.empty() ? Interval{1, 0} : Interval{set.min(), set.max()});
    }
  }
  drop_list();
  values_.push_back(array);
}

void ExpressionStack::close_set(std::string_view at) {
  std::vector<Int> members;
  members.reserve(list().size());
  const bool floats = std::ranges::count(list(), Kind::Float, &Value::kind) > 0;
  for (const Value& item : list()) {
    if (!floats && item.kind != Kind::Number) fail(at.data(), "a set holds only constants");
    if (magnitude(item.number) == kInfinity) fail(at.data(), "this set does not fit in 64 bits");
    members.push_back(item.number);
  }
  drop_list();
  floats ? push_float(at) : push_set(Domain::of_values(members));
}

void ExpressionStack::close_union(std::string_view at) {
  --openings_.back();
  std::vector<Interval> pieces;
  bool floats = false;
  while (!list().empty()) {
    const Value item = pop();
    if (item.kind == Kind::Float) {
      floats = true;
      continue;
    }
    if (item.kind != Kind::Set) fail(at.data(), "'union' needs a set on each side");
    const Domain set = take_set(item);
    pieces.insert(pieces.end(), set.intervals().begin(), set.intervals().end());
  }
  drop_list();
  floats ? push_float(at) : push_set(Domain::of_intervals(std::move(pieces)));
}

void ExpressionStack::push_set(Domain set) {
  values_.push_back({Kind::Set, true, false, 0, std::ssize(program_->sets)});
  program_->sets.push_back(std::move(set));
}

Value ExpressionStack::pop() {
  const Value top = values_.back();
  values_.pop_back();
  return top;
}

Scalar ExpressionStack::scalar_of(const Value& value, std::string_view at) {
  if (value.kind == Kind::Variable) return Scalar::of_variable(value.slice().first);
  if (magnitude(value.number) <= Scalar::kLargestConstant) return Scalar::of_constant(value.number);
  if (magnitude(value.number) == kInfinity) {
    fail(at.data(), fmt::format("a constant's size may be at most {}", kInfinity - 1));
  }
  return scalar_of(add_variable({Domain(value.number, value.number)}, at), at);
}

Slice ExpressionStack::slice_of(const Value& value, std::string_view at) {
  if (!value.is_scalar()) return value.slice();
  if (program_->scalars.size() >= kMostItems) fail(at.data(), "the model is too large");
  program_->scalars.push_back(scalar_of(value, at));
  return {static_cast<std::uint32_t>(program_->scalars.size() - 1), 1};
}

Value ExpressionStack::add_variable(Declared variable, std::string_view at) {
  if (program_->variables.size() >= kMostItems) fail(at.data(), "the model has too many variables");
  const Value value{Kind::Variable, false, variable.boolean, 0, std::ssize(program_->variables)};
  if (variable.domain.empty()) {
    program_->contradictory = true;
    variable.domain = {0, 0};
  }
  program_->variables.push_back(std::move(variable));
  return value;
}

Domain ExpressionStack::take_set(const Value& value) {
  Domain set = std::move(program_->sets[value.slice().first]);
  program_->sets.pop_back();
  return set;
}

void ExpressionStack::declare(std::string_view name, const Value& value) {
  std::optional<Value>& entry = names_[name];
  if (entry) fail(name.data(), fmt::format("'{}' is declared twice", name));
  entry = value;
}

std::uint32_t ExpressionStack::line_of(const char* place) {
  if (place < counted_to_) {
    counted_to_ = text_.data();
    line_ = 1;
  }
  const std::string_view passed(counted_to_, place);
  for (auto end = passed.find('\n'); end != std::string_view::npos; end = passed.find('\n', end + 1)) ++line_;
  counted_to_ = place;
  return line_;
}

void ExpressionStack::fail(const char* place, const std::string& message) {
  const auto offset = static_cast<std::size_t>(place - text_.data());
  // Whatever seems wrong with an item that never ends, the cause is that the rest is missing.
  const bool cut_off = text_.find(';', offset) == std::string_view::npos;
  const char* last = text_.data() + std::min(offset, text_.find_last_not_of(" \t\r\n"));
  throw error(last, cut_off ? fmt::format("the file is cut off: {}", message) : message);
}

}  // namespace btlang::flatzinc
