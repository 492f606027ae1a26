// The global constraints that the runtime has operations for. Keys, states and nodes become positions from 0.
#include <fmt/format.h>

#include "lang/builtins/builtins.hpp"
#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

// The operands of one global constraint, as they are gathered.
class Operands {
 public:
  explicit Operands(const Arguments& arguments)
      : algebra_(&arguments.algebra), key_finder_(&arguments.interpreter.selector().key_finder()) {}

  // Adds values in one coding, which it gives.
  Coding add_column(std::span<const Value> values) {
    const Column column = algebra_->column(values, traits_);
    terms_.insert(terms_.end(), column.terms.begin(), column.terms.end());
    return column.coding;
  }

  // Adds the numbers of two collections, on one scale.
  void add_numbers(const Value& first, const Value& second) {
    std::vector<Value> values = items_of(need_flat(first));
    append_leaves(need_flat(second).values(), values);
    if (add_column(values).type == Coding::Type::String) throw_not_a_number(values[0]);
  }

  void add_positions(const Value& values, const Value& keyed) {
    const Value keys = need_collection(keyed).keys();
    for (const Value value : need_flat(values)) terms_.push_back(key_finder_->position(keys, value, traits_));
  }

  void add_condition(const Value& value) { terms_.push_back(algebra_->two_way_condition(value, traits_)); }

  Value finish(Op op, std::span<const Int> numbers = {}) {
    return algebra_->global(op, terms_, numbers, traits_);
  }
  Value fail() { return algebra_->make_condition(Terms::kFalse, traits_); }

 private:
  Algebra* algebra_;
  KeyFinder* key_finder_;
  std::vector<Term> terms_;
  Traits traits_;
};

Value alldifferent(const Arguments& arguments) {
  Operands operands(arguments);
  const Coding coding = operands.add_column(items_of(need_flat(arguments[0])));
  std::vector<Int> exempt;
  if (arguments.size() == 2) {
    if (!need_constant(arguments[1], "`except`").is(Kind::List)) {
      throw_wrong_kind("a list for `except`", arguments[1], "write `except = [0]`");
    }
    for (const Value& value : items_of(arguments[1])) {
      if (const auto code = arguments.algebra.constant_code(value, coding)) exempt.push_back(*code);
    }
  }
  return operands.finish(Op::AllDifferent, Domain::of_values(exempt).values());
}

Value inverse(const Arguments& arguments) {
  Operands operands(arguments);
  operands.add_positions(arguments[0], arguments[1]);
  operands.add_positions(arguments[1], arguments[0]);
  return arguments[0].size() == arguments[1].size() ? operands.finish(Op::Inverse) : operands.fail();
}

Value circuit(const Arguments& arguments, Op op) {
  Operands operands(arguments);
  operands.add_positions(arguments[0], arguments[0]);
  return operands.finish(op);
}

Value regular(const Arguments& arguments) {
  const Value& transitions = need_constant(arguments[1], "`transitions`");
  if (!transitions.is(Kind::Map)) throw_wrong_kind("a map from `(state, value)` to a state", transitions);
  Operands operands(arguments);
  const Coding coding = operands.add_column(items_of(need_flat(arguments[0])));
  DistinctValues states;
  const auto state = [&](const Value& name) { return static_cast<Int>(states.add(name)); };
  const Int start = state(need_constant(arguments[2], "the start state"));
  std::vector<Int> rows;
  for (std::size_t at = 0; at < transitions.size(); ++at) {
    const Value key = transitions.keys().at(at);
    if (!key.is(Kind::List) || key.size() != 2)
      throw_wrong_kind("`(state, value)` as a key of `transitions`", key);
    if (const auto code = arguments.algebra.constant_code(key.at(1), coding)) {
      rows.insert(rows.end(), {state(key.at(0)), *code, state(transitions.at(at))});
    }
  }
  if (!need_constant(arguments[3], "`accepting`").is(Kind::List))
    throw_wrong_kind("a list of accepting states", arguments[3]);
  std::vector<Int> numbers{arguments.algebra.builder().constants(ConstantTable(std::move(rows))).id, start};
  for (Int position = 0; const Value name : std::move(states).list()) {
    if (arguments[3].position_of(name)) numbers.push_back(position);
    ++position;
  }
  return operands.finish(Op::Regular, numbers);
}

Value no_overlap(const Arguments& arguments) {
  need_aligned(arguments[0], arguments[1]);
  Operands operands(arguments);
  operands.add_numbers(arguments[0], arguments[1]);
  return operands.finish(Op::NoOverlap);
}

Value cumulative(const Arguments& arguments) {
  need_aligned(arguments[0], arguments[1]);
  need_aligned(arguments[0], arguments[2]);
  need_aligned(arguments[1], arguments[2]);
  if (arguments[3].is_collection()) throw_not_a_number(arguments[3]);
  Operands operands(arguments);
  operands.add_numbers(arguments[0], arguments[1]);
  operands.add_numbers(arguments[2], Value::list({arguments[3]}));
  return operands.finish(Op::Cumulative);
}

const Value& need_edge(const Value& edge) {
  if (!edge.is(Kind::List) || edge.size() != 2) throw_wrong_kind("an edge, `(a, b)`", edge);
  return edge;
}

Value connected(const Arguments& arguments) {
  Operands operands(arguments);
  Int count = 0;
  const Value nodes =
      map_leaves(need_collection(arguments[0]).is(Kind::String) ? arguments[0].values() : arguments[0],
                 [&](const Value& on) {
                   operands.add_condition(on);
                   return Value::integer(count++);
                 });
  std::vector<Int> ends;
  for (const Value& edge : items_of(need_sequence(need_constant(arguments[1], "`edges`")))) {
    for (const Value end : need_edge(edge)) {
      const auto node = Selector::find(nodes, end);
      if (!node || !node->is_integer())
        throw Error(fmt::format("the edge {} ends at {}, which is not a node", brief(edge), brief(end)));
      ends.push_back(node->as_integer());
    }
  }
  return operands.finish(Op::Connected, ends);
}

Value single_loop(const Arguments& arguments) {
  const Value& used = arguments[0];
  if (!used.is(Kind::Map))
    throw_wrong_kind("a map from edges `(a, b)` to conditions", used,
                     "declare it as `var used[edges] in bool`");
  Operands operands(arguments);
  DistinctValues nodes;
  std::vector<Int> ends;
  for (std::size_t at = 0; at < used.size(); ++at) {
    operands.add_condition(used.at(at));
    const Value edge = used.keys().at(at);
    for (const Value end : need_edge(edge)) ends.push_back(static_cast<Int>(nodes.add(end)));
  }
  return operands.finish(Op::SingleLoop, ends);
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"alldifferent", {"xs", "except?"}, alldifferent},
    {"inverse", {"f", "g"}, inverse},
    {"circuit", {"next"}, [](const Arguments& in) { return circuit(in, Op::Circuit); }},
    {"subcircuit", {"next"}, [](const Arguments& in) { return circuit(in, Op::Subcircuit); }},
    {"_accepts", {"xs", "transitions", "start", "accepting"}, regular},
    {"_one_at_a_time", {"starts", "lengths"}, no_overlap},
    {"cumulative", {"starts", "lengths", "demands", "capacity"}, cumulative},
    {"connected", {"on", "edges"}, connected},
    {"single_loop", {"used"}, single_loop},
});

}  // namespace

std::span<const Builtin> global_builtins() { return kBuiltins; }

}  // namespace btlang
