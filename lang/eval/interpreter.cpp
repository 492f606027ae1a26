// Whole runs of the Interpreter, and what it reports.
#include "lang/eval/interpreter.hpp"

#include <fmt/core.h>

#include "lang/eval/checks.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

constexpr auto kProgressInterval = std::chrono::milliseconds(250);
constexpr std::size_t kMostScratchTerms = 100'000;

// A string literal that is one of the expression's own values: not a key, a filter or a loop's collection.
const Node* find_literal(const Node& node, const Value& string) {
  if (node.is(Syntax::Literal)) return node.value == string ? &node : nullptr;
  for (const Node& child : node.children) {
    const bool is_value = !child.is(Syntax::Index) && !child.is(Syntax::Clauses) && !child.is(Syntax::Call) &&
                          !child.is(Syntax::Comparison);
    if (const Node* literal = is_value ? find_literal(child, string) : nullptr) return literal;
  }
  return nullptr;
}

// As in `show "x is", x`.
bool is_bare_list(const Node& node) {
  return node.is(Syntax::List) && !node.children.empty() &&
         (node.span.begin == node[0].span.begin || node.span.end == node.children.back().span.end);
}

Value spaced(const Value& parts) {
  std::string text;
  for (const Value part : parts) text += to_text(part) + " ";
  text.pop_back();
  return Value::string(text);
}

Value shown(const Value& value) {
  if (!value.is_text_grid()) return map_symbols(value, [](const Value& /*undefined*/) { return Value(); });
  std::string text;
  text.reserve(value.size() == 0 ? 0 : value.size() * (value.at(0).as_string().size() + 1));
  for (const Value row : value) text.append(row.as_string()).append("\n");
  if (!text.empty()) text.pop_back();
  return Value::owning_string(std::move(text));
}

}  // namespace

Interpreter::Interpreter(Program& program, const Inputs& inputs)
    : program_(&program), inputs_(&inputs), globals_(program.global_count()) {
  overrides_ = match_inputs(program, inputs, warnings_);
  start_algebra(model().terms);
  name_symbol_ = [this](std::string& text, const Symbol& symbol) {
    const Terms& terms = algebra_->terms();
    text += terms.op(symbol.term) == Op::Variable ? writer_.variable_name(terms.variable_index(symbol.term))
                                                  : "...";
  };
}

void Interpreter::start_algebra(Terms& terms) {
  algebra_.emplace(terms, alphabets_, std::bind_front(&Interpreter::report_foreign_string, this));
  selector_.emplace(*algebra_, std::bind_front(&Interpreter::report_partial_key, this));
}

void Interpreter::build() {
  last_progress_ = std::chrono::steady_clock::now();
  guarded([&] {
    for (const Node* statement : program_->statements()) execute(*statement);
    execute_goal();
  });
}

std::vector<Value> Interpreter::show(std::span<const Int> values, std::span<const std::uint32_t> moves) {
  if (!scratch_terms_ || scratch_terms_->size() > kMostScratchTerms) start_algebra(scratch_terms_.emplace());
  if (!solution_) solution_.emplace(model().terms);
  // The state's names stand for the last state.
  solution_->set_solution(values.last(model().variables.size()));
  if (program_->has_state()) bind_answer_names(values, moves);
  std::vector<Value> lines;
  guarded([&] {
    for (const Node* statement : program_->shows()) {
      run_clauses((*statement)[1], Filters::Constant, [&](const Value& /*filter*/) {
        const Node& expression = (*statement)[0];
        const Value value = shown(evaluate(expression));
        lines.push_back(is_bare_list(expression) ? spaced(value) : value);
        return true;
      });
    }
  });
  return lines;
}

void Interpreter::bind_answer_names(std::span<const Int> values, std::span<const std::uint32_t> moves) {
  const auto bind_if_used = [&](AnswerName name, const auto& make) {
    if (program_->shows_use(name)) globals_[static_cast<std::size_t>(name)] = make();
  };
  bind_if_used(AnswerName::Steps, [&] { return Value::integer(std::ssize(moves)); });
  bind_if_used(AnswerName::Cost, [&] { return states_.cost(values, moves); });
  bind_if_used(AnswerName::Moves, [&] { return states_.moves(moves); });
  bind_if_used(AnswerName::Path, [&] { return states_.path(values); });
}

void Interpreter::guarded(const std::function<void()>& work) {
  stack_.reset(program_->frame_size());
  const auto place = [&] { return site_ == nullptr ? Place{} : user_site().span.place(); };
  const auto traced = [&](Error error) {
    Diagnostic& diagnostic = error.diagnostic();
    if (!diagnostic.place) {
      diagnostic.place = place();
      if (!input_in_use_.empty())
        diagnostic.notes.push_back(fmt::format("the value comes from {}", input_in_use_));
    }
    for (std::string& note : stack_.trace(name_symbol_)) diagnostic.notes.push_back(std::move(note));
    return error;
  };
  try {
    work();
  } catch (const Error& error) {
    throw traced(error);
  } catch (const Overflow& overflow) {
    throw traced(Error(overflow.what(), "give the variables smaller domains, or the decimals fewer digits"));
  } catch (const std::length_error& too_large) {
    throw traced(Error(too_large.what()));
  } catch (const Stopped&) {
    throw BuildStopped{{}, place()};
  }
}

void Interpreter::report_progress() {
  if (!inputs_->progress || solution_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_progress_ < kProgressInterval) return;
  last_progress_ = now;
  inputs_->progress(user_site().span.place());
}

void Interpreter::report_foreign_string(const Value& string, const Alphabet& alphabet) const {
  const Node* literal = find_literal(user_site(), string);
  if (literal == nullptr) return;
  throw Error(literal->span, fmt::format("{} is not in this variable's domain", brief(string)),
              nearest_string_hint(string, alphabet.strings, "the domain is"));
}

void Interpreter::report_partial_key(const Symbol& key, const Value& keys) {
  const Terms& terms = algebra_->terms();
  if (terms.op(key.term) != Op::Variable || stack_.in_library() || warned_.contains(site_)) return;
  const std::size_t variable = terms.variable_index(key.term);
  if (writer_.array_of(variable).coding != key.coding) return;
  // Among any keys.size() + 1 values one is no key, so this ends soon.
  for (const Interval interval : model().variables[variable].domain.intervals()) {
    const auto range = keys.as_range();
    const bool ends_decide = range && range->step == 1 && key.coding.denominator == 1;
    for (Int code = interval.min; code <= interval.max;
         code = ends_decide ? std::max(code + 1, interval.max) : code + 1) {
      const Value value = key.coding.decode(code);
      if (keys.position_of(value)) continue;
      warned_.insert(site_);
      warnings_.push_back(
          {.message = fmt::format("`{}` can be {}, which is not a key here", writer_.variable_name(variable),
                                  brief(value)),
           .place = site_->span.place(),
           .notes = stack_.trace(name_symbol_),
           .hint = fmt::format("the keys are {}; for any other value the condition around this is false",
                               brief(keys)),
           .warning = true});
      return;
    }
  }
}

}  // namespace btlang
