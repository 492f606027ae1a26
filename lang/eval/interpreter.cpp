// Whole runs of the Interpreter, and what it reports.
#include "lang/eval/interpreter.hpp"

#include <fmt/format.h>

#include <memory>

#include "lang/eval/checks.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostScratchTerms = 100'000;

// As in `show "x is", x`.
bool is_bare_list(const Node& node) {
  return node.is(Syntax::List) && !node.children.empty() &&
         (node.span.begin == node[0].span.begin || node.span.end == node.children.back().span.end);
}

Value spaced(const Value& parts) {
  std::string text;
  for (const Value part : parts) {
    append_text(text, part);
    text += ' ';
  }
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
    : program_(&program), inputs_(&inputs), data_(program.trees()), globals_(program.global_count()) {
  warnings_.assign(program.warnings().begin(), program.warnings().end());
  overrides_ = match_inputs(program, inputs, warnings_);
  for (const auto& [file, values] : inputs.data) data_.add_file(file, values);
  start_algebra(model().terms);
  name_symbol_ = [this](std::string& text, const Symbol& symbol) {
    const Terms& terms = algebra_->terms();
    if (terms.op(symbol.term) == Op::Variable) {
      writer_.append_variable_name(text, terms.variable_index(symbol.term));
    } else {
      text += "...";
    }
  };
}

void Interpreter::start_algebra(Terms& terms) {
  algebra_.emplace(terms, alphabets_, data_, std::bind_front(&Interpreter::report_foreign_string, this));
  selector_.emplace(*algebra_, std::bind_front(&Interpreter::report_partial_key, this));
}

void Interpreter::build() {
  const auto clear = [](std::atomic<const Span*>* running) { running->store(nullptr); };
  const std::unique_ptr<std::atomic<const Span*>, decltype(clear)> clears_at_end(inputs_->running);
  guarded([&] {
    for (const Node* statement : program_->statements()) {
      execute(*statement);
      watch_.look_soon();
      poll();
    }
    execute_goal();
  });
  release_after_build();
}

// The search has the memory from here on.
void Interpreter::release_after_build() {
  selector_.reset();
  algebra_.reset();
  definitions_ = Definitions(*this);
  overrides_.clear();
  data_ = LoadedData(program_->trees());
  stack_.reset(0);
  for (std::uint32_t slot = 0; slot < globals_.size(); ++slot) {
    if (!program_->is_shown(slot)) globals_[slot] = {};
  }
  model().terms.drop_index();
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
    const auto slot = static_cast<std::uint32_t>(name);
    if (program_->is_shown(slot)) globals_[slot] = make();
  };
  bind_if_used(AnswerName::Steps, [&] { return Value::integer(std::ssize(moves)); });
  bind_if_used(AnswerName::Cost, [&] { return states_.cost(values, moves); });
  bind_if_used(AnswerName::Moves, [&] { return states_.moves(moves); });
  bind_if_used(AnswerName::Path, [&] { return states_.path(values); });
}

void Interpreter::guarded(const std::function<void()>& work) {
  const StopScope stop_scope(inputs_->stop);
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
    throw traced(Error(overflow.what(),
                       "give the variables smaller domains, or round the decimals, as in `round(x, 4)`"));
  } catch (const SpeltTwice& key) {
    throw traced(data_.spelt_twice_error(key.number));
  } catch (const std::length_error& too_large) {
    throw traced(Error(too_large.what()));
  } catch (const Stopped&) {
    throw BuildStopped{{}, place()};
  }
}

void Interpreter::look_up() {
  poll_stop();
  const std::int64_t reports = watch_.look();
  if (!inputs_->progress || solution_) return;
  for (std::int64_t made = 0; made < reports; ++made) inputs_->progress(user_site().span.place());
}

}  // namespace btlang
