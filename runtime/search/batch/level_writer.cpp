#include "runtime/search/batch/level_writer.hpp"

namespace btlang::batch {
namespace {

Lane as_lane(Int value) { return static_cast<Lane>(value); }

}  // namespace

Value LevelWriter::choose_from(const Domain& domain) {
  Level& level = program_->levels.emplace_back();
  for (const Int value : domain.values()) {
    if (level.windows.empty() || value - level.windows.back().base >= kLaneBits)
      level.windows.push_back({value, 0});
    level.windows.back().values |= Lane{1} << (value - level.windows.back().base);
  }
  level.chosen = program_->column_count++;
  return {level.chosen};
}

Value LevelWriter::compute(Instruction instruction) {
  instruction.out = program_->column_count++;
  program_->levels.back().instructions.push_back(instruction);
  return {instruction.out};
}

Column LevelWriter::column_of(Value value) {
  return value.offset == 0
             ? value.column
             : compute({.code = Code::Add, .a = value.column, .k = as_lane(value.offset)}).column;
}

Value LevelWriter::add(Value total, Int coefficient, Value addend) {
  const Int offset = static_cast<std::int32_t>(total.offset + coefficient * addend.offset);
  if (addend.column == 0) return {total.column, offset};
  if (total.column == 0 && coefficient == 1) return {addend.column, offset};
  return compute({.code = coefficient == 1 ? Code::Add : Code::AddScaled,
                  .a = total.column,
                  .b = addend.column,
                  .m = as_lane(coefficient),
                  .k = as_lane(offset)});
}

Value LevelWriter::combine(Op op, Value first, Value second) {
  if (op == Op::Xor) {
    const Value difference = add(first, -1, second);
    return compute({.code = Code::Abs, .a = difference.column, .k = as_lane(difference.offset)});
  }
  return compute({.code = op == Op::And || op == Op::Min ? Code::Min : Code::Max,
                  .a = column_of(first),
                  .b = column_of(second)});
}

Value LevelWriter::is_within(Value value, Interval range) {
  if (range.min > range.max) return {};
  return compute({.code = Code::InRange,
                  .a = value.column,
                  .m = as_lane(range.max - range.min),
                  .k = as_lane(value.offset - range.min)});
}

Value LevelWriter::operation(const Rules::Node& node, std::span<const Value> operands) {
  const Terms& terms = program_->rules->model->terms;
  if (const Rules::Table& table = node.table; table.size != 0) {
    Value key{0, static_cast<std::int32_t>(table.offset)};
    for (std::size_t at = 0; at < operands.size(); ++at) key = add(key, table.strides[at], operands[at]);
    return compute(
        {.code = Code::Lookup, .a = key.column, .d = table.size, .m = table.first, .k = as_lane(key.offset)});
  }
  const auto from_key_on = [&](Int key, Value chosen, Value otherwise) {
    return compute({.code = Code::Choose,
                    .a = column_of(otherwise),
                    .b = column_of(chosen),
                    .c = column_of(operands[0]),
                    .k = as_lane(key)});
  };
  const std::span<const Int> numbers = node.numbers;
  switch (terms.op(node.term)) {
    case Op::Not: return add({0, 1}, -1, operands[0]);
    case Op::Abs:
      return compute({.code = Code::Abs, .a = operands[0].column, .k = as_lane(operands[0].offset)});
    case Op::Product:
      return compute({.code = Code::Product, .a = column_of(operands[0]), .b = column_of(operands[1])});
    case Op::Choice: return from_key_on(1, operands[1], operands[2]);
    case Op::Element: {
      Value item = operands[1];
      for (Int key = 1; key + 1 < std::ssize(operands); ++key)
        item = from_key_on(key, operands[key + 1], item);
      return item;
    }
    case Op::Member:
      if (const Interval bounds = terms.bounds(terms.operands(node.term)[0]); numbers.size() == 2)
        return is_within(operands[0], {std::max(numbers[0], bounds.min), std::min(numbers[1], bounds.max)});
      [[fallthrough]];
    case Op::Quotient:
    case Op::Remainder:
    case Op::Power:
      return compute({.code = Code::Evaluate,
                      .a = column_of(operands.front()),
                      .b = column_of(operands.back()),
                      .k = node.term.id});
    case Op::Constant:
    case Op::Variable:
    case Op::Sum:
    case Op::AtMost:
    case Op::IsZero:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Min:
    case Op::Max:
    case Op::Lookup:
    case Op::Table:
    case BTLANG_GLOBAL_OPS: break;
  }
  throw std::logic_error("this operation is added up, tabulated or refused elsewhere");
}

void LevelWriter::keep(Code code, Value value, Interval range, bool is_spent) {
  std::vector<Instruction>& instructions = program_->levels.back().instructions;
  Instruction check{.code = code,
                    .a = value.column,
                    .m = as_lane(range.max - range.min),
                    .k = as_lane(value.offset - range.min)};
  if (is_spent && instructions.back().m == as_lane(-1)) {
    check.a = instructions.back().a;
    check.b = instructions.back().b;
    check.k += instructions.back().k;
    instructions.pop_back();
  }
  instructions.push_back(check);
}

void LevelWriter::keep_within(Value value, Interval range, bool is_spent) {
  if (range.min > range.max) return keep_outside({}, {0, 0});
  keep(Code::KeepWithin, value, range, is_spent);
}

void LevelWriter::keep_outside(Value value, Interval range, bool is_spent) {
  keep(Code::KeepOutside, value, range, is_spent);
}

Column LevelWriter::mark(Column marks, Int base, Lane scarce, Value value) {
  Level& level = program_->levels.back();
  const Int shift = level.windows[0].base + value.offset - base;
  const bool is_from_above = marks != 0 && marks < level.chosen;
  if (value.column == level.chosen && is_from_above && level.windows.size() == 1 &&
      magnitude(shift) < kLaneBits)
    level.exclusions.push_back({marks, static_cast<int>(shift)});
  return compute({.code = Code::Mark,
                  .a = marks,
                  .b = value.column,
                  .m = scarce,
                  .k = as_lane(value.offset - base)})
      .column;
}

}  // namespace btlang::batch
