#include "lang/lang.hpp"

#include <algorithm>

#include "lang/builtins/builtins.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/eval/program.hpp"
#include "lang/stopping.hpp"

namespace btlang {

class Spec::Implementation {
 public:
  Implementation(Source source, Inputs given)
      : inputs(std::move(given)), program(std::move(source), all_builtins()) {
    interpreter.build();
    std::vector<Value> names;
    for (const VarArray& array : interpreter.arrays()) names.push_back(Value::string(array.name));
    if (program.has_state()) names = {Value::string("moves"), Value::string("path")};
    solution_keys = Value::list(std::move(names));
  }

  Inputs inputs;
  Program program;
  Interpreter interpreter{program, inputs};
  Value solution_keys;
};

Spec::Spec(Source source, Inputs inputs) {
  const StopScope stop_scope(inputs.stop);
  const Place file{source.name};
  try {
    implementation_ = std::make_unique<Implementation>(std::move(source), std::move(inputs));
  } catch (const BuildStopped&) {
    throw;
  } catch (const Stopped&) {
    throw BuildStopped{{}, file};  // The text was still being read.
  }
}

Spec::Spec(Spec&&) noexcept = default;
Spec& Spec::operator=(Spec&&) noexcept = default;
Spec::~Spec() = default;

const Model& Spec::model() const { return implementation_->interpreter.writer().model(); }

StatedGoal Spec::goal() const { return implementation_->program.goal(); }

std::span<const Diagnostic> Spec::warnings() const { return implementation_->interpreter.warnings(); }

std::span<const VarArray> Spec::arrays() const { return implementation_->interpreter.arrays(); }

const VarArray& Spec::given_array(std::size_t given) const {
  return *std::ranges::find(arrays(), model().givens[given].name, &VarArray::name);
}

std::string Spec::variable_name(std::size_t variable) const {
  return implementation_->interpreter.writer().variable_name(variable);
}

const Coding& Spec::variable_coding(std::size_t variable) const {
  return implementation_->interpreter.writer().array_of(variable).coding;
}

Number Spec::objective_value(std::size_t position, Int code) const {
  return Number::fraction(code, implementation_->interpreter.objective_denominators()[position]);
}

bool Spec::has_ranked_objective() const { return implementation_->interpreter.has_ranked_objective(); }

Value Spec::solution(std::span<const Int> values, std::span<const std::uint32_t> moves) const {
  std::vector<Value> parts;
  if (implementation_->program.has_state()) {
    const StateStatements& states = implementation_->interpreter.states();
    parts = {states.moves(moves), states.path(values)};
  } else {
    for (const VarArray& array : arrays()) parts.push_back(array.decode(values));
  }
  return Value::map(implementation_->solution_keys, Value::list(std::move(parts)));
}

bool Spec::has_show() const { return !implementation_->program.shows().empty(); }

std::vector<Value> Spec::show(std::span<const Int> values, std::span<const std::uint32_t> moves) const {
  return implementation_->interpreter.show(values, moves);
}

}  // namespace btlang
