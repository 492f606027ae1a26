// The variables, params and givens of Interpreter.
#include <fmt/format.h>

#include <algorithm>

#include "lang/data/data.hpp"
#include "lang/eval/checks.hpp"
#include "lang/eval/givens.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/eval/shapes.hpp"
#include "lang/limits.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

bool is_named(const Node& axis) { return axis.is(Syntax::Loop); }

bool is_text(const Node& expression) {
  return expression.is(Syntax::Format) ||
         (expression.is(Syntax::Literal) && expression.value.is(Kind::String));
}

bool is_number(const Node& expression) {
  return expression.is(Syntax::Arithmetic)
             ? is_number(expression[0]) && is_number(expression.children.back())
             : expression.is(Syntax::Literal) && expression.value.is(Kind::Number);
}

Domain union_of(std::span<const Domain> domains) {
  std::vector<Interval> intervals;
  for (const Domain& domain : domains)
    intervals.insert(intervals.end(), domain.intervals().begin(), domain.intervals().end());
  return Domain::of_intervals(std::move(intervals));
}

}  // namespace

VarArray Interpreter::shape_of(const Node& declaration, std::size_t most_cells) {
  VarArray array{.name = std::string(declaration[0].name())};
  Wide cells = 1;
  for (const Node& axis : declaration[1].children) {
    const Value keys = evaluate(is_named(axis) ? axis[1] : axis);
    mark(axis);
    array.axes.push_back(axis_of(keys));
    // Rows cost memory even when they are empty.
    cells *= array.axes.back().keys.size();
    mark(declaration);
    if (cells > most_cells || array.axes.size() > kMaxNesting) {
      throw Error(fmt::format("`{}` is too large: there is room for {} more cells", array.name, most_cells));
    }
  }
  array.size = static_cast<std::uint32_t>(cells);
  return array;
}

// One for all cells, unless an axis is named.
std::vector<Value> Interpreter::domains_of(const Node& declaration, const VarArray& array) {
  const std::span axes = declaration[1].children;
  std::vector<Value> domains(std::ranges::any_of(axes, is_named) ? array.size : 1);
  for (std::size_t cell = 0; cell < domains.size(); ++cell) {
    poll();
    const std::vector<Value> keys = array.size == 0 ? std::vector<Value>() : array.keys_of(cell);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (!is_named(axes[axis])) continue;
      bind(axes[axis][0], keys[axis]);
      stack_.enter_loop(axes[axis][0], array.axes[axis].keys.size());
    }
    domains[cell] = evaluate(declaration[2]);
    for (const Node& axis : axes) {
      if (is_named(axis)) stack_.leave_loop();
    }
  }
  mark(declaration[2]);
  return domains;
}

void Interpreter::declare_variables(const Node& statement, const Node& declaration) {
  const bool helper = statement.is(Syntax::Aux);
  if (solution_)
    throw Error("`show` cannot call a function that declares `aux`",
                "name its value with `let` at the top level");
  VarArray shape = shape_of(declaration, kMaxVariables - std::min(kMaxVariables, model().variables.size()));
  const std::vector<Value> stated = domains_of(declaration, shape);
  shape.coding = coding_of_domains(stated, alphabets_);
  if (shape.coding.alphabet != nullptr) data_.add_domain(*shape.coding.alphabet);
  std::vector<Domain> domains;
  domains.reserve(stated.size());
  for (const Value& domain : stated) {
    poll();
    domains.push_back(codes_of_domain(domain, shape.coding));
  }
  shape.domain = union_of(domains);
  shape.coding.typeless = shape.domain.empty();
  const Traits traits{.defined = TermBuilder::truth(!shape.domain.empty()), .variable = true};
  if (shape.size > 0 && std::ranges::any_of(domains, &Domain::empty) && !statement.is(Syntax::State)) {
    // A constraint fails just the call or branch, and is something that a conflict can name.
    std::ranges::replace(domains, Domain(), Domain(0, 0));
    require(algebra_->negation(guard()), statement);
  }
  if (helper && stack_.in_call()) stack_.top().declares_aux = true;
  const VarArray& array = writer_.add_array(std::move(shape), domains, helper);
  Value cells = array.nest([&](std::size_t cell) {
    return Value::symbol({model().variables[array.first + cell].term, array.coding, traits});
  });
  bind(declaration[0], std::move(cells));
  if (statement.is(Syntax::State)) states_.declare(declaration, array);
}

Value Interpreter::param_value(const Node& declaration) {
  const std::string_view name = declaration[0].name();
  const auto found = overrides_.find(name);
  if (found == overrides_.end()) {
    if (declaration[3].present()) return evaluate(declaration[3]);
    mark(declaration[0]);
    throw Error(fmt::format("the param `{}` has no value", name),
                fmt::format("set it with `-D {0}=VALUE`, `-D {0}=@FILE` or `--data FILE.json`", name));
  }
  const auto& [from, text, value] = found->second;
  mark(declaration);
  input_in_use_ = from;
  if (text == nullptr) return value;
  if (text->starts_with('@')) return data_.add_file(text->substr(1), load_file(text->substr(1)));
  if (is_text(declaration[3])) return Value::string(*text);
  const bool wants_number = is_number(declaration[3]) && declaration[1].children.empty();
  if (wants_number && text->find(',') != std::string::npos &&
      text->find_first_not_of("-0123456789,.") == std::string::npos) {
    throw Error(fmt::format("`{}` is a number, but the comma in {} would make a list", name, *text),
                "write 1000 or 1_000, and 2.5; a list stands in [ ]");
  }
  const Callable* literal = nullptr;
  try {
    literal = &program_->add_expression({from, *text});
  } catch (Error& error) {
    // Where the text starts as a number does, the hint about that number is the better one.
    if (error.diagnostic().hint.empty() || text->find_first_of("0123456789") != 0) {
      error.diagnostic().hint =
          fmt::format("text stands in quotes, as in -D '{0}=\"...\"', and a file is -D {0}=@FILE", name);
    }
    throw;
  }
  Value given = call_def(*literal, declaration);
  if (wants_number && given.as_range()) {
    throw Error(fmt::format("`{}` is a number, but {} is a range", name, *text),
                "-D sets one value, so run the spec once for each; a list stands in [ ]");
  }
  return given;
}

void Interpreter::declare_param(const Node& declaration) {
  const VarArray shape = shape_of(declaration, kMaxItems);
  Value value = param_value(declaration);
  mark(declaration);
  const std::vector<Value> cells = cells_of(shape, need_constant(value, "a param"));
  if (declaration[2].present()) check_domains(declaration, shape, cells);
  input_in_use_ = {};
  bind(declaration[0], shape.nest([&](std::size_t cell) { return cells[cell]; }));
}

void Interpreter::check_domains(const Node& declaration, const VarArray& array,
                                std::span<const Value> cells) {
  const std::vector<Value> domains = domains_of(declaration, array);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    poll();
    const Value domain =
        need_sequence(need_constant(domains[domains.size() == 1 ? 0 : cell], "a domain")).values();
    if (domain.position_of(cells[cell])) continue;
    for_each_leaf(cells[cell], [&](const Value& leaf) {
      if (domain.position_of(leaf)) return;
      if (leaf.stray_cause() != nullptr && domain.size() > 0 && domain.at(0).is_numeric())
        throw_not_a_number(leaf);
      throw Error(fmt::format("`{}` {} {}, which is outside its domain", array.cell_name(cell),
                              cells[cell].is_collection() ? "holds" : "is", brief(leaf)),
                  nearest_string_hint(leaf, domain, "the domain is"));
    });
  }
}

void Interpreter::execute_given(const Node& statement) {
  const std::string_view name = statement[0].name();
  const auto found = overrides_.find(name);
  const Value stated = found == overrides_.end() ? evaluate(statement[1]) : found->second.value;
  const VarArray& array = *std::ranges::find(arrays(), name, &VarArray::name);
  Given given{.name = array.name, .origin = origin(statement, "")};
  for (std::uint32_t cell = 0; cell < array.size; ++cell) given.cells.push_back(array.first + cell);
  mark(found == overrides_.end() && statement[1].present() ? statement[1] : statement[0]);
  if (found == overrides_.end()) {
    const Node* literal = statement[1].is(Syntax::Literal) ? &statement[1] : nullptr;
    if (statement[1].present()) given.clues = clues_in_value(model(), array, stated, literal);
  } else {
    input_in_use_ = found->second.from;
    const std::string* text = found->second.text;
    given.clues =
        text != nullptr && text->starts_with('@')
            ? clues_in_file(model(), array, text->substr(1))
            : clues_in_value(model(), array, text != nullptr ? Value::string(*text) : stated, nullptr);
    input_in_use_ = {};
  }
  model().givens.push_back(std::move(given));
}

}  // namespace btlang
