#include "lang/flatzinc/item_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/limits.hpp"

namespace btlang::flatzinc {
namespace {

using Kind = Value::Kind;
using Pick = SearchPhase::Pick;
using Try = SearchPhase::Try;

// In both lists, the first also stands for a choice that the runtime does not have.
constexpr auto kPicks = std::to_array<std::pair<std::string_view, Pick>>({
    {"input_order", Pick::InOrder},
    {"first_fail", Pick::FewestValues},
    {"anti_first_fail", Pick::MostValues},
    {"smallest", Pick::SmallestValue},
    {"largest", Pick::LargestValue},
    {"occurrence", Pick::MostConstraints},
    {"most_constrained", Pick::FewestValuesThenMostConstraints},
    {"max_regret", Pick::MaxRegret},
    {"dom_w_deg", Pick::FewestValuesPerFailure},
    {"impact", Pick::FewestValuesPerFailure},
});
constexpr auto kTries = std::to_array<std::pair<std::string_view, Try>>({
    {"indomain_min", Try::Min},
    {"indomain_max", Try::Max},
    {"indomain_middle", Try::Middle},
    {"indomain_median", Try::Median},
    {"indomain_random", Try::Random},
    {"indomain_split", Try::LowerHalf},
    {"indomain_split_random", Try::LowerHalf},
    {"indomain_interval", Try::LowerHalf},
    {"indomain_reverse_split", Try::UpperHalf},
    {"outdomain_min", Try::NotMin},
    {"outdomain_max", Try::NotMax},
    {"outdomain_random", Try::Random},
});

template <class Choices>
auto choice_named(const Choices& choices, std::string_view name) {
  const auto found = std::ranges::find(choices, name, &Choices::value_type::first);
  return (found == choices.end() ? choices.front() : *found).second;
}

// What a letter of a signature asks for, if the value is something else.
std::optional<std::string_view> mismatch(char letter, const Value& value) {
  const bool array = value.kind == Kind::Array;
  const auto unless = [](bool fits, std::string_view wanted) {
    return fits ? std::nullopt : std::optional(wanted);
  };
  switch (letter) {
    case 'i': return unless(value.is_scalar(), "an integer");
    case 'b': return unless(value.is_scalar() && value.boolean, "a Boolean");
    case 'c': return unless(value.kind == Kind::Number, "a constant");
    case 'I': return unless(array, "an array of integers");
    case 'B': return unless(array && value.boolean, "an array of Booleans");
    case 'C': return unless(array && value.constant, "an array of constants");
    default: return unless(value.kind == Kind::Set, "a constant set");
  }
}

// These are reified under their plain name.
bool may_take_truth(std::string_view name) {
  return name.ends_with("bool_and") || name.ends_with("bool_or") || name == "bool_xor";
}

}  // namespace

void ItemReader::next_item() {
  throw_if_raised(stop_);
  item_ = {};
}

void ItemReader::set_array_length(std::string_view at) {
  item_.length = std::max<Int>(stack.pop().number, 0);
  if (stack.pop().number != 1) stack.fail(at.data(), "an array's indices must start at 1");
}

void ItemReader::set_basic_type(std::string_view keyword) {
  if (item_.type == Type::Set) return;
  item_.type = keyword == "bool" ? Type::Boolean : keyword == "float" ? Type::Float : Type::Integer;
  if (item_.type == Type::Boolean) item_.domain = {0, 1};
}

void ItemReader::set_domain(std::string_view at) {
  const Value domain = stack.pop();
  if (domain.kind == Kind::Float) return set_basic_type("float");
  if (domain.kind != Kind::Set) stack.fail(at.data(), "expected a type, such as 1..9");
  item_.domain = stack.take_set(domain);
}

Value ItemReader::new_variables() {
  const Declared variable{item_.domain, item_.type == Type::Boolean, !item_.introduced};
  if (!item_.length) return stack.add_variable(variable, item_.name);
  // An array that does not list its items costs nothing to write, so the file's size does not bound it.
  if (program_->variables.size() + static_cast<std::size_t>(*item_.length) > kMaxVariables)
    fail(fmt::format("'{}' is too long: the limit is {} variables", item_.name, kMaxVariables));
  const Value array{Kind::Array, false, variable.boolean, static_cast<std::uint32_t>(*item_.length),
                    std::ssize(program_->scalars)};
  for (Int made = 0; made < *item_.length; ++made)
    stack.slice_of(stack.add_variable(variable, item_.name), item_.name);
  return array;
}

void ItemReader::check_value(const Value& value) {
  const std::string_view letters = item_.type == Type::Boolean ? "bB" : item_.variable ? "iI" : "cC";
  if (const auto wanted = mismatch(letters[item_.length ? 1 : 0], value)) {
    fail(fmt::format("the value of '{}' must be {}", item_.name, *wanted));
  }
  if (item_.length && *item_.length != value.size) {
    fail(fmt::format("'{}' is declared with {} items, and given {}", item_.name, *item_.length, value.size));
  }
  if (!item_.variable || item_.type == Type::Boolean || item_.domain == Domain(-kInfinity, kInfinity)) return;
  const Slice items = stack.slice_of(value, item_.name);
  for (const Scalar item : (*program_)[items]) program_->restrict(item, item_.domain);
}

void ItemReader::add_output(const Value& value) {
  const Slice items = stack.slice_of(value, item_.name);
  Wide cells = 1;
  for (const Interval axis : *item_.output_axes) cells = saturate(cells * (Wide{axis.max} - axis.min + 1));
  if (cells != items.size || item_.output_axes->empty() == item_.length.has_value()) {
    fail(fmt::format("the output annotation of '{}' does not fit its shape", item_.name));
  }
  for (const Scalar item : (*program_)[items]) {
    if (item.is_variable()) program_->variables[item.variable()].visible = true;
  }
  program_->outputs.push_back(
      {std::string(item_.name), item_.type == Type::Boolean, *item_.output_axes, items});
}

void ItemReader::end_declaration(std::string_view /*at*/) {
  // An empty array reads and prints alike, whatever its items would be.
  if (item_.length == 0 && item_.type != Type::Boolean) item_.type = Type::Integer;
  if (item_.variable && item_.type == Type::Float) {
    fail(fmt::format("'{}' is a float variable, and btlang solves only integers and Booleans", item_.name));
  }
  if (item_.variable && item_.type == Type::Set) {
    fail(fmt::format("'{}' is a set variable; compile the model with --solver btlang, which decomposes it",
                     item_.name));
  }
  if (!item_.variable && !item_.value) fail(fmt::format("the parameter '{}' has no value", item_.name));
  const Value value = item_.value ? *item_.value : new_variables();
  if (item_.type == Type::Integer || item_.type == Type::Boolean) {
    if (item_.value) check_value(value);
    if (item_.output_axes) add_output(value);
  }
  stack.declare(item_.name, value);
  next_item();
}

void ItemReader::begin_constraint(std::string_view name) {
  item_.name = name;
  const std::optional<Predicate> predicate = find_predicate(name);
  if (!predicate) {
    fail(fmt::format("unknown predicate '{}'; {}", name,
                     name.find("float") != std::string_view::npos
                         ? "btlang solves only integers and Booleans"
                         : "was the model compiled with --solver btlang?"));
  }
  item_.statement = {predicate->builtin,
                     static_cast<std::uint32_t>(program_->arguments.size()),
                     stack.line_of(name.data()),
                     kNone,
                     0,
                     predicate->form};
}

void ItemReader::close_arguments(std::string_view /*at*/) {
  Statement& statement = item_.statement;
  const std::string_view signature = statement.builtin->signature;
  const auto arguments = stack.list();
  if (arguments.size() > signature.size() && may_take_truth(item_.name)) statement.form = Form::Reified;
  statement.arity = static_cast<std::uint8_t>(signature.size() + (statement.form == Form::Plain ? 0 : 1));
  if (arguments.size() != statement.arity) {
    fail(fmt::format("{} takes {} arguments, not {}", item_.name, statement.arity, arguments.size()));
  }
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (const auto wanted = mismatch(at < signature.size() ? signature[at] : 'b', arguments[at])) {
      fail(fmt::format("argument {} of {} must be {}", at + 1, item_.name, *wanted));
    }
    program_->arguments.push_back(stack.slice_of(arguments[at], item_.name));
  }
  stack.drop_list();
}

void ItemReader::end_constraint(std::string_view /*at*/) {
  program_->statements.push_back(item_.statement);
  next_item();
}

void ItemReader::set_objective(std::string_view goal) {
  const Value objective = stack.pop();
  if (!objective.is_scalar()) stack.fail(goal.data(), "the objective must be an integer");
  program_->objective = stack.scalar_of(objective, goal);
  program_->maximize = goal.starts_with("maximize");
}

void ItemReader::open_call(std::string_view bracket) {
  calls_.push_back({stack.spelling(stack.pop()), program_->searches.size()});
  stack.open_list(bracket);
}

void ItemReader::add_search(std::span<const Value> arguments) {
  if (arguments.size() < 3 || arguments[0].kind != Kind::Array) return;
  const auto word = [&](const Value& value) { return value.kind == Kind::Word ? stack.spelling(value) : ""; };
  program_->searches.push_back({arguments[0].slice(), choice_named(kPicks, word(arguments[1])),
                                choice_named(kTries, word(arguments[2]))});
}

// Searches are added in the order of the text, which is all that seq_search asks for.
void ItemReader::close_call(std::string_view at) {
  const auto [name, searches_before] = calls_.back();
  calls_.pop_back();
  const auto arguments = stack.list();
  if (name == "defines_var") {
    if (arguments.size() == 1 && arguments[0].kind == Kind::Variable) {
      item_.statement.defines = arguments[0].slice().first;
    }
  } else if (name == "output_array") {
    item_.output_axes = stack.last_ranges();
  } else if (name == "int_search" || name == "bool_search") {
    add_search(arguments);
  } else if (name != "seq_search") {
    program_->searches.resize(searches_before);
  }
  stack.drop_list();
  stack.push_other(at);
}

void ItemReader::end_annotation(std::string_view /*at*/) {
  stack.allow_unknown_words(false);
  const Value annotation = stack.pop();
  if (annotation.kind != Kind::Word) return;
  if (stack.spelling(annotation) == "var_is_introduced") item_.introduced = true;
  if (stack.spelling(annotation) == "output_var") item_.output_axes.emplace();
}

}  // namespace btlang::flatzinc
