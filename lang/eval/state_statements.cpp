#include "lang/eval/state_statements.hpp"

#include <algorithm>
#include <numeric>

#include "lang/eval/interpreter.hpp"
#include "lang/eval/shapes.hpp"
#include "runtime/model/evaluator.hpp"

namespace btlang {
namespace {

constexpr Int kOutsideEveryDomain = kMaxMagnitude + 1;

// A table that holds its own keys need not be looked up.
Term without_identity_table(const Terms& terms, Term term) {
  if (terms.op(term) != Op::Lookup) return term;
  const ConstantTable& table = terms.table(terms.numbers(term));
  for (std::size_t key = 0; key < table.size(); ++key) {
    if (std::cmp_not_equal(table[key], key)) return term;
  }
  return terms.operands(term)[0];
}

}  // namespace

StateSpace& StateStatements::space() const {
  std::optional<StateSpace>& space = interpreter_->model().state_space;
  return space ? *space : space.emplace();
}

void StateStatements::declare(const Node& declaration, const VarArray& array) {
  const Node& expression = declaration[3];
  const Value start = interpreter_->evaluate(expression);
  interpreter_->mark(expression);
  if (!start.is_constant()) throw Error("a start must be a constant, and this depends on the state");
  const bool is_row_of_text = array.axes.size() == 1 && start.is(Kind::String) &&
                              array.coding.alphabet != nullptr && start.size() == array.size &&
                              !array.coding.encode(start);
  const std::vector<Value> cells = start.is_collection() || is_row_of_text
                                       ? cells_of(array, start)
                                       : std::vector<Value>(array.size, start);
  std::vector<Int>& codes = space().start;
  for (const Value& cell : cells) {
    codes.push_back(interpreter_->algebra().constant_code(cell, array.coding).value_or(kOutsideEveryDomain));
  }
}

Term StateStatements::condition(const Node& expression) {
  if (!expression.present()) return Terms::kTrue;
  const Value value = interpreter_->evaluate_condition(expression);
  Traits traits;
  return interpreter_->settled(interpreter_->algebra().condition(value, traits));
}

Term StateStatements::enclosing_condition() {
  Traits traits;
  return interpreter_->settled(interpreter_->algebra().condition(interpreter_->guard(), traits));
}

Term StateStatements::cost_of(const Node& expression) {
  const Value value = expression.present() ? interpreter_->evaluate(expression) : Value::integer(1);
  if (expression.present()) interpreter_->mark(expression);
  Traits traits;
  const Scaled cost = interpreter_->algebra().number(value, traits);
  if (value.is_constant() && interpreter_->model().terms.bounds(cost.term).max < 0) {
    throw Error("a cost may not be negative, but this is " + to_text(value));
  }
  open_->conditions.push_back(interpreter_->settled(traits.defined));
  cost_denominator_ =
      checked(Wide{cost_denominator_} / std::gcd(cost_denominator_, cost.denominator) * cost.denominator);
  cost_denominators_.push_back(cost.denominator);
  return interpreter_->settled(cost.term);
}

void StateStatements::move(const Node& statement) {
  const Term enclosing = enclosing_condition();
  const Term guard = condition(statement[1]);
  if (guard == Terms::kFalse) return;
  const Value label = interpreter_->evaluate(statement[0]);
  interpreter_->mark(statement[0]);
  if (!label.is_constant()) throw Error("a move's label must be a constant, and this depends on the state");
  open_.emplace(OpenMove{MoveBuilder(interpreter_->model()), enclosing, {enclosing, guard}});
  const Term cost = cost_of(statement[2]);
  interpreter_->execute(statement[3]);
  interpreter_->mark(statement);
  const std::string text = to_text(label);
  space().moves.push_back({text,
                           interpreter_->origin(statement[2].present() ? statement[2] : statement, text),
                           interpreter_->algebra().builder().all_of(open_->conditions), open_->builder.fits(),
                           cost, open_->builder.writes()});
  labels_.push_back(label);
  open_.reset();
}

void StateStatements::assign(const Node& statement) {
  std::vector<const Node*> indices;
  const Node* name = &statement[0];
  for (; name->is(Syntax::Index); name = &(*name)[0]) indices.push_back(name);
  const VarArray& array = *std::ranges::find(interpreter_->arrays(), name->name(), &VarArray::name);
  const auto [numbers, is_new] = cell_numbers_.try_emplace(array.first);
  if (is_new)
    numbers->second = array.nest([](std::size_t cell) { return Value::integer(static_cast<Int>(cell)); });
  Value cells = numbers->second;
  for (; !indices.empty(); indices.pop_back()) cells = interpreter_->select(cells, *indices.back());
  const Value value = interpreter_->evaluate(statement[2]);
  interpreter_->mark(statement);
  if (statement[1].op != Operator::Assign && array.coding.type != Coding::Type::Number) {
    throw Error("`" + array.name + "` does not hold numbers, so it takes only `=`");
  }
  assign_cells(array, cells, statement[1].op, value);
}

// A row or a whole array takes a value for each of its cells, or one for all.
void StateStatements::assign_cells(const VarArray& array, const Value& cells, Operator op,
                                   const Value& value) {
  if (cells.is_collection()) {
    if (value.is_collection() && value.size() != cells.size()) {
      throw Error("this assigns " + std::to_string(value.size()) + " values to " +
                  std::to_string(cells.size()) + " cells");
    }
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::optional<Value> part = value.is(Kind::Map)    ? value.find(cells.keys().at(at))
                                        : value.is(Kind::List) ? value.at(at)
                                                               : value;
      if (!part) throw Error("this has no value for the key " + brief(cells.keys().at(at)));
      assign_cells(array, cells.at(at), op, *part);
    }
    return;
  }
  Algebra& algebra = interpreter_->algebra();
  Traits traits;
  const Term key =
      without_identity_table(algebra.terms(), interpreter_->settled(algebra.integer(cells, traits)));
  const Term code =
      algebra.encode(op == Operator::Subtract ? algebra.negative(value) : value, array.coding, traits);
  const Term enclosing = enclosing_condition();
  const Term applies = enclosing == open_->enclosing ? Terms::kTrue : enclosing;
  const StateWrite write{applies, {array.first, array.size, key}, interpreter_->settled(code)};
  const Term defined = interpreter_->settled(traits.defined);
  open_->conditions.push_back(algebra.builder().implies(applies, defined));
  op == Operator::Assign ? open_->builder.set(write) : open_->builder.add(write);
}

void StateStatements::target(const Node& statement) {
  const Term target = condition(statement[0]);
  space().target = target;
}

void StateStatements::finish(const Node* goal) {
  StateSpace& made = space();
  if (goal != nullptr && goal->children.size() > 1 && (*goal)[1].present()) {
    made.measure = (*goal)[1].name() == "cost" ? StateSpace::Measure::Cost : StateSpace::Measure::Steps;
    made.maximize = (*goal)[0].name() == "maximize";
  }
  for (std::size_t at = 0; at < made.moves.size(); ++at) {
    Term& cost = made.moves[at].cost;
    cost = interpreter_->algebra().builder().affine(cost_denominator_ / cost_denominators_[at], cost);
  }
  std::vector<Value> names;
  for (const VarArray& array : interpreter_->arrays()) names.push_back(Value::string(array.name));
  state_names_ = Value::list(std::move(names));
}

Int StateStatements::measure_denominator() const {
  return space().measure == StateSpace::Measure::Cost ? cost_denominator_ : 1;
}

Value StateStatements::moves(std::span<const std::uint32_t> moves) const {
  return Value::generated(moves.size(), [this, taken = std::vector(moves.begin(), moves.end())](
                                            std::size_t at) { return labels_[taken[at]]; });
}

Value StateStatements::path(std::span<const Int> values) const {
  const std::size_t width = space().start.size();
  auto state_at = [this, width, codes = std::vector(values.begin(), values.end())](std::size_t at) {
    std::vector<Value> parts;
    parts.reserve(state_names_.size());
    for (const VarArray& array : interpreter_->arrays()) {
      parts.push_back(array.decode(std::span(codes).subspan(at * width, width)));
    }
    return Value::map(state_names_, Value::list(std::move(parts)));
  };
  return Value::generated(width == 0 ? 1 : values.size() / width, std::move(state_at));
}

Value StateStatements::cost(std::span<const Int> values, std::span<const std::uint32_t> moves) const {
  const Terms& terms = interpreter_->model().terms;
  const std::size_t width = space().start.size();
  std::unordered_map<std::uint32_t, Evaluator> costs;
  Wide total = 0;
  for (std::size_t step = 0; step < moves.size(); ++step) {
    const Term term = space().moves[moves[step]].cost;
    Evaluator& cost = costs.try_emplace(term.id, terms, std::array{term}).first->second;
    cost.run(values.subspan(step * width, width));
    total += cost[0];
  }
  return Coding{.denominator = cost_denominator_}.decode(checked(total));
}

}  // namespace btlang
