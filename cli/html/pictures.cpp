#include "cli/html/pictures.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "cli/html/page_values.hpp"
#include "cli/print/format.hpp"
#include "runtime/model/move_evaluator.hpp"

namespace btlang::cli {
namespace {

constexpr std::uint64_t kMostSquares = 300'000;
constexpr std::uint64_t kMostMovesTried = 5'000'000;
constexpr std::size_t kMostTasks = 3000;

// The terms of one operation that must hold outright, each with its constraint.
std::vector<Constraint> required(const Model& model, Op op) {
  std::vector<Constraint> found;
  for (std::vector<Constraint> parts(model.constraints.rbegin(), model.constraints.rend()); !parts.empty();) {
    const auto [term, origin] = parts.back();
    parts.pop_back();
    if (model.terms.op(term) == op) found.push_back({term, origin});
    if (model.terms.op(term) != Op::And) continue;
    for (const Term part : model.terms.operands(term) | std::views::reverse) parts.push_back({part, origin});
  }
  return found;
}

// The rows that the first `show` gives: those of a grid, or lines of text.
std::vector<Value> shown_rows(const Spec& spec, const PageSolution& solution) {
  const std::vector<Value> shown = try_show(spec, solution);
  std::vector<Value> rows;
  for (const Value& value : shown) {
    if (value.is(Kind::String)) {
      for (const auto line : std::views::split(value.as_string(), '\n')) {
        rows.push_back(Value::string({line.begin(), line.end()}));
      }
    } else if (value.is_collection()) {
      for (const Value& row : value) rows.push_back(row);
      break;
    }
  }
  std::erase_if(rows, [](const Value& row) { return !row.is(Kind::String) && !row.is_collection(); });
  return rows;
}

bool has_shape(std::span<const Value> rows, std::size_t height, std::size_t width) {
  return rows.size() == height &&
         std::ranges::all_of(rows, [&](const Value& row) { return row.size() == width; });
}

// Whether the rows draw the marked squares unlike all the others. `marks` goes by the first coordinate, and
// then by the second.
bool draws_apart(std::span<const Value> rows, std::string_view marks, char mark, std::size_t first_size,
                 bool first_is_column) {
  const std::size_t second_size = marks.size() / first_size;
  if (!(first_is_column ? has_shape(rows, second_size, first_size)
                        : has_shape(rows, first_size, second_size))) {
    return false;
  }
  std::map<std::string, bool> is_marked;
  for (std::size_t square = 0; square < marks.size(); ++square) {
    const std::size_t first = square / second_size;
    const std::size_t second = square % second_size;
    const Value drawn = first_is_column ? rows[second].at(first) : rows[first].at(second);
    const bool marked = marks[square] == mark;
    if (is_marked.try_emplace(to_text(drawn), marked).first->second != marked) return false;
  }
  return true;
}

// '#' for a square that no move enters, 'E' for a target and '.' for the others.
std::string maze_squares(const Model& model) {
  const StateSpace& space = model.state_space.value();
  const Domain& rows = model.variables[0].domain;
  const Domain& columns = model.variables[1].domain;
  std::string squares(rows.size() * columns.size(), '#');
  MoveEvaluator evaluator(model);
  const auto enter = [&](std::span<const Int> state) {
    if (!evaluator.inside_domains(state) || evaluator.broken_constraint(state)) return;
    squares[(state[0] - rows.min()) * columns.size() + (state[1] - columns.min())] =
        evaluator.at_target(state) ? 'E' : '.';
  };
  enter(space.start);
  std::array<Int, 2> to{};
  for (std::array from{rows.min(), Int{0}}; from[0] <= rows.max(); ++from[0]) {
    for (from[1] = columns.min(); from[1] <= columns.max(); ++from[1]) {
      for (std::uint32_t move = 0; move < space.moves.size(); ++move) {
        if (evaluator.apply(move, from, to) == MoveEvaluator::Outcome::Made) enter(to);
      }
    }
  }
  return squares;
}

// [variable or -1, scale, offset], or none for a term that needs more than that.
Value affine_form(const Terms& terms, Term term) {
  const auto numbers = terms.numbers(term);
  if (terms.op(term) == Op::Constant) return Value::list({whole(-1), whole(0), whole(numbers[0])});
  if (terms.op(term) == Op::Variable) return Value::list({whole(numbers[0]), whole(1), whole(0)});
  if (terms.op(term) != Op::Sum || numbers.size() != 2 || terms.op(terms.operands(term)[0]) != Op::Variable)
    return {};
  return Value::list(
      {whole(terms.variable_index(terms.operands(term)[0])), whole(numbers[0]), whole(numbers[1])});
}

// Of a NoOverlap or a Cumulative.
Value lane_of(const Spec& spec, Constraint constraint, std::size_t operands_per_task) {
  const Terms& terms = spec.model().terms;
  const auto operands = terms.operands(constraint.condition);
  const std::size_t count = operands.size() / operands_per_task;
  std::vector<Value> tasks;
  for (std::size_t task = 0; task < count; ++task) {
    const Value start = affine_form(terms, operands[task]);
    const Value length = affine_form(terms, operands[count + task]);
    if (start.is(Kind::None) || length.is(Kind::None)) return {};
    if (operands_per_task > 2 && operands[2 * count + task] == Terms::kFalse) continue;
    const Int variable = start.at(0).as_integer();
    const Value name =
        Value::string(variable < 0 ? "" : spec.variable_name(static_cast<std::size_t>(variable)));
    tasks.push_back(record({{"name", name}, {"start", start}, {"length", length}}));
  }
  const Origin origin = spec.model().origins[constraint.origin];
  const std::string_view name = origin.where.empty() ? origin.label : origin.where;
  return record({{"name", Value::string(name.empty() ? "line " + std::to_string(origin.site->line) : name)},
                 {"shared", Value::boolean(operands_per_task > 2)},
                 {"tasks", Value::list(std::move(tasks))}});
}

}  // namespace

Value maze_picture(const Spec& spec, const std::optional<PageSolution>& solution) {
  const Model& model = spec.model();
  if (!model.state_space || model.variables.size() != 2) return {};
  Wide square_count = 1;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Domain& domain = model.variables[axis].domain;
    if (spec.variable_coding(axis) != Coding{} || domain.has_holes() || domain.empty() ||
        domain.size() > kMostSquares)
      return {};
    square_count *= domain.size();
  }
  if (square_count > kMostSquares || square_count * model.state_space->moves.size() > kMostMovesTried)
    return {};
  const std::string squares = maze_squares(model);
  const std::size_t height = model.variables[0].domain.size();
  const std::vector<Value> rows = solution ? shown_rows(spec, *solution) : std::vector<Value>{};
  const bool is_transposed =
      !draws_apart(rows, squares, '#', height, false) && draws_apart(rows, squares, '#', height, true);
  return record(
      {{"kind", Value::string("maze")},
       {"sizes", Value::pair(whole(height), whole(squares.size() / height))},
       {"least", Value::pair(whole(model.variables[0].domain.min()), whole(model.variables[1].domain.min()))},
       {"start", list_of(model.state_space->start, whole<Int>)},
       {"transposed", Value::boolean(is_transposed)},
       {"squares", Value::string(squares)}});
}

Value task_picture(const Spec& spec) {
  if (spec.model().state_space) return {};
  std::vector<Value> lanes;
  std::size_t task_count = 0;
  for (const auto& [op, operands_per_task] : {std::pair{Op::NoOverlap, 2U}, {Op::Cumulative, 3U}}) {
    for (const Constraint constraint : required(spec.model(), op)) {
      task_count += spec.model().terms.operands(constraint.condition).size() / operands_per_task;
      if (task_count > kMostTasks) return {};
      if (Value lane = lane_of(spec, constraint, operands_per_task); !lane.is(Kind::None))
        lanes.push_back(std::move(lane));
    }
  }
  if (lanes.empty()) return {};
  return record({{"kind", Value::string("tasks")}, {"lanes", Value::list(std::move(lanes))}});
}

Value board_picture(const Spec& spec) {
  const Model& model = spec.model();
  if (model.state_space || spec.arrays().size() != 1) return {};
  const VarArray& array = spec.arrays()[0];
  const std::size_t values = array.domain.size();
  if (array.axes.size() != 1 || array.coding != Coding{} || array.domain.has_holes() || array.size == 0 ||
      values == 0 || values > kMostSquares / array.size) {
    return {};
  }
  // Any values will do to see what `show` draws, but these tell rows from columns.
  PageSolution sample;
  for (const Variable& variable : model.variables) sample.values.push_back(variable.domain.min());
  std::string marks(array.size * values, '.');
  for (std::size_t cell = 0; cell < array.size; ++cell) {
    sample.values[array.first + cell] = array.domain.min() + static_cast<Int>((cell + 1) % values);
    marks[cell * values + (cell + 1) % values] = 'o';
  }
  const std::vector<Value> rows = shown_rows(spec, sample);
  const bool by_row = draws_apart(rows, marks, 'o', array.size, false);
  const bool by_column = draws_apart(rows, marks, 'o', array.size, true);
  const bool is_permutation = values == array.size && !required(model, Op::AllDifferent).empty();
  if (!by_row && !by_column && !is_permutation) return {};
  const Value piece = by_column ? rows[1 % values].at(0)
                      : by_row  ? rows[0].at(1 % values)
                                : Value::string("");
  return record({{"kind", Value::string("board")},
                 {"values", whole(values)},
                 {"least", whole(array.domain.min())},
                 {"byRow", Value::boolean(by_row && !by_column)},
                 {"piece", Value::string(to_text(piece))}});
}

Value blocks_of(const Model& model, const VarArray& array) {
  if (array.axes.size() != 2) return {};
  const std::size_t width = array.shape()[1];
  std::vector<Int> blocks(array.size, -1);
  for (const Constraint constraint : required(model, Op::AllDifferent)) {
    std::set<std::size_t> cells;
    for (const Term item : model.terms.operands(constraint.condition)) {
      if (model.terms.op(item) == Op::Variable) cells.insert(model.terms.variable_index(item) - array.first);
    }
    const auto is_free = [&](std::size_t cell) { return cell < array.size && blocks[cell] < 0; };
    const auto has_step = [&](std::size_t step) {
      return std::ranges::any_of(cells, [&](std::size_t cell) { return cells.contains(cell + step); });
    };
    // Rows, columns and diagonals do not have neighbours both across and down.
    if (!std::ranges::all_of(cells, is_free) || !has_step(1) || !has_step(width)) continue;
    for (const std::size_t cell : cells) blocks[cell] = static_cast<Int>(*cells.begin());
  }
  return std::ranges::count(blocks, -1) > 0 ? Value() : list_of(blocks, whole<Int>);
}

}  // namespace btlang::cli
