#include "runtime/paths/lanes/lane_compiler.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/vector_machine/tabulate.hpp"

namespace btlang::paths {
namespace {

Word as_word(Wide value) { return static_cast<Word>(value); }

std::uint32_t count_of(const auto& range) { return static_cast<std::uint32_t>(range.size()); }

}  // namespace

LaneCompiler::LaneCompiler(const Model& model, const StateLayout& layout) : terms_(&model.terms) {
  program_.terms = terms_;
  program_.layout = &layout;
  program_.register_count = next_register_ = program_.new_state_word(layout.words());
}

Mask LaneCompiler::condition(Term term) {
  compile_operands_first(term);
  return compiled_condition(term);
}

Mask LaneCompiler::all_of(std::span<const Term> conditions) {
  for (const Term term : conditions) compile_operands_first(term);
  return junction(conditions, true);
}

Register LaneCompiler::number(Term term) {
  compile_operands_first(term);
  return compiled_number(term);
}

Register LaneCompiler::distance(Term term) {
  const Op op = terms_->op(term);
  if (op != Op::AtMost && op != Op::IsZero) return add_if(kZeroRegister, negated(condition(term)));
  compile_operands_first(term);
  const Register above = sum(terms_->operands(term), terms_->numbers(term), terms_->numbers(term).back());
  const Register below =
      op == Op::AtMost ? kZeroRegister : compute({.code = Code::AddScaled, .b = above, .m = as_word(-1)});
  return compute({.code = Code::Max, .a = above, .b = below});
}

Register LaneCompiler::add_if(Register total, Mask mask) {
  return compute({.code = Code::AddIf, .a = total, .c = mask});
}

Register LaneCompiler::compute(Instruction instruction) {
  instruction.out = next_register_++;
  program_.register_count = std::max(program_.register_count, next_register_);
  append(instruction);
  return instruction.out;
}

Mask LaneCompiler::decide(Instruction instruction) {
  instruction.out = program_.mask_count;
  program_.mask_count += 2;
  append(instruction);
  return instruction.out;
}

std::uint32_t LaneCompiler::list(std::span<const std::uint32_t> entries) {
  program_.lists.insert(program_.lists.end(), entries.begin(), entries.end());
  return count_of(program_.lists) - count_of(entries);
}

Word LaneCompiler::list(const FieldRun& run) {
  program_.runs.push_back(run);
  return program_.runs.size() - 1;
}

void LaneCompiler::begin(Mask mask) {
  section_start_ = program_.instructions.size();
  section_register_ = next_register_;
  before_section_.clear();
  is_in_section_ = true;
  append({.code = Code::Begin, .c = mask});
}

void LaneCompiler::end() {
  program_.instructions[section_start_].k = program_.instructions.size() - section_start_ - 1;
  next_register_ = section_register_;
  is_in_section_ = false;
  for (; !before_section_.empty(); before_section_.pop_back()) {
    compiled_[before_section_.back().first.id] = before_section_.back().second;
  }
}

LaneProgram LaneCompiler::finish(std::uint32_t result) {
  program_.result = result;
  return std::move(program_);
}

// The pattern that holds exactly where `term` has the wanted truth value, if there is one.
std::optional<LaneCompiler::Pattern> LaneCompiler::pattern(Term term, bool wanted) const {
  if (terms_->op(term) == Op::Not) {
    term = terms_->operands(term)[0];
    wanted = !wanted;
  }
  Wide value = wanted ? 1 : 0;
  if (terms_->op(term) == Op::IsZero && wanted && terms_->operands(term).size() == 1 &&
      terms_->numbers(term)[0] == 1) {
    value = -Wide{terms_->numbers(term)[1]};
    term = terms_->operands(term)[0];
  }
  const Interval bounds = terms_->bounds(term);
  if (terms_->op(term) != Op::Variable || value < bounds.min || value > bounds.max) return std::nullopt;
  const Field& field = program_.layout->fields()[terms_->variable_index(term)];
  return Pattern{field.word, field.bits(), field.encode(as_word(value))};
}

// A leaf is compiled only when something asks for it alone, since its users can often do without.
bool LaneCompiler::is_leaf(Term term) const {
  return terms_->operands(term).empty() || pattern(term, true) || pattern(term, false);
}

void LaneCompiler::compile_operands_first(Term root) {
  std::vector<std::pair<Term, std::size_t>> path{{root, 0}};  // Each with its next operand.
  while (!path.empty()) {
    const auto [term, next] = path.back();
    if (next == 0 && (is_leaf(term) || compiled_[term.id].number || compiled_[term.id].mask)) {
      path.pop_back();
    } else if (next < terms_->operands(term).size()) {
      ++path.back().second;
      path.emplace_back(terms_->operands(term)[next], 0);
    } else {
      const Compiled result = compile(term);
      before_section_.emplace_back(term, std::exchange(compiled_[term.id], result));
      path.pop_back();
    }
  }
}

LaneCompiler::Compiled& LaneCompiler::entry(Term term) {
  Compiled& compiled = compiled_[term.id];
  before_section_.emplace_back(term, compiled);
  if (!compiled.number && !compiled.mask) compiled = compile_leaf(term);
  return compiled;
}

Register LaneCompiler::compiled_number(Term term) {
  Compiled& compiled = entry(term);
  if (!compiled.number) compiled.number = add_if(kZeroRegister, compiled.mask.value_or(kNoLanes));
  return *compiled.number;
}

Mask LaneCompiler::compiled_condition(Term term) {
  if (const auto value = terms_->constant_value(term)) return *value != 0 ? kAllLanes : kNoLanes;
  Compiled& compiled = entry(term);
  if (!compiled.mask) {
    compiled.mask = decide({.code = Code::Within, .a = compiled.number.value_or(kZeroRegister), .k = 1});
  }
  return *compiled.mask;
}

LaneCompiler::Compiled LaneCompiler::compile_leaf(Term term) {
  if (terms_->op(term) == Op::Variable) {
    const Field& field = program_.layout->fields()[terms_->variable_index(term)];
    const Register word = LaneProgram::state_word(field.word);
    return {compute({.code = Code::Extract, .a = word, .c = field.shift, .m = field.mask, .k = field.min}),
            {}};
  }
  if (terms_->op(term) == Op::Not) return {{}, negated(compiled_condition(terms_->operands(term)[0]))};
  if (const auto holds = pattern(term, true)) return {{}, match(*holds)};
  const Word value = as_word(terms_->bounds(term).min);
  return {value == 0 ? kZeroRegister : compute({.code = Code::Add, .k = value}), {}};
}

LaneCompiler::Compiled LaneCompiler::compile(Term term) {
  const auto operands = terms_->operands(term);
  const auto numbers = terms_->numbers(term);
  switch (terms_->op(term)) {
    case Op::Sum: return {shifted_sum(operands, numbers), {}};
    case Op::AtMost:
    case Op::IsZero:
      if (const auto bounds = narrow_sum_bounds(term)) return {{}, comparison(term, *bounds)};
      break;
    case Op::Member:
      if (numbers.size() != 2) break;
      return {{},
              decide({.code = Code::Within,
                      .a = compiled_number(operands[0]),
                      .m = as_word(Wide{numbers[1]} - numbers[0]),
                      .k = as_word(numbers[0])})};
    case Op::Not: return {{}, negated(compiled_condition(operands[0]))};
    case Op::And: return {{}, junction(operands, true)};
    case Op::Or: return {{}, negated(junction(operands, false))};
    case Op::Xor: return {compute({.code = Code::Extract, .a = fold(Code::Add, operands), .m = 1}), {}};
    case Op::Product: return {fold(Code::Product, operands), {}};
    case Op::Min: return {fold(Code::Min, operands), {}};
    case Op::Max: return {fold(Code::Max, operands), {}};
    case Op::Choice:
      return {compute({.code = Code::Select,
                       .a = compiled_number(operands[1]),
                       .b = compiled_number(operands[2]),
                       .c = compiled_condition(operands[0])}),
              {}};
    case Op::Element: return {element(operands), {}};
    case Op::Lookup: return {lookup(compiled_number(operands[0]), terms_->table(numbers)), {}};
    case Op::Abs: return {compute({.code = Code::Abs, .a = compiled_number(operands[0])}), {}};
    case Op::Constant:
    case Op::Variable:
    case Op::Quotient:
    case Op::Remainder:
    case Op::Power:
    case Op::Table:
    case BTLANG_GLOBAL_OPS: break;
  }
  return {any_operation(term), {}};
}

Mask LaneCompiler::match(const Pattern& pattern) {
  const Register word = LaneProgram::state_word(pattern.word);
  return decide({.code = Code::Match, .a = word, .m = pattern.bits, .k = pattern.values});
}

// Whether every condition has the wanted truth value. The patterns in one word take one test together.
Mask LaneCompiler::junction(std::span<const Term> conditions, bool wanted) {
  std::map<std::uint32_t, Pattern> patterns;
  std::vector<Mask> masks;
  for (const Term term : conditions) {
    if (const auto next = pattern(term, wanted)) {
      Pattern& merged = patterns[next->word];
      if (((merged.values ^ next->values) & merged.bits & next->bits) != 0) return kNoLanes;
      merged = {next->word, merged.bits | next->bits, merged.values | next->values};
    } else {
      masks.push_back(wanted ? compiled_condition(term) : negated(compiled_condition(term)));
    }
  }
  for (const auto& [word, merged] : patterns) masks.push_back(match(merged));
  std::erase(masks, kAllLanes);
  if (masks.size() <= 1) return masks.empty() ? kAllLanes : masks[0];
  return decide({.code = Code::All, .b = list(masks), .c = count_of(masks)});
}

// The bounds of the sum that a comparison tests, unless it needs more than a word.
std::optional<Interval> LaneCompiler::narrow_sum_bounds(Term term) const {
  const auto operands = terms_->operands(term);
  const auto numbers = terms_->numbers(term);
  Wide min = numbers.back();
  Wide max = numbers.back();
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const Interval bounds = terms_->bounds(operands[at]);
    min += Wide{numbers[at]} * (numbers[at] < 0 ? bounds.max : bounds.min);
    max += Wide{numbers[at]} * (numbers[at] < 0 ? bounds.min : bounds.max);
  }
  if (min < -kMaxMagnitude || max > kMaxMagnitude) return std::nullopt;
  return Interval{static_cast<Int>(min), static_cast<Int>(max)};
}

Mask LaneCompiler::comparison(Term term, Interval sum_bounds) {
  auto addends = terms_->operands(term);
  auto coefficients = terms_->numbers(term);
  const Int lowest = terms_->op(term) == Op::IsZero ? 0 : sum_bounds.min;
  if (lowest > 0) return kNoLanes;
  Instruction test{
      .code = Code::Within, .m = as_word(-lowest), .k = as_word(Wide{lowest} - coefficients.back())};
  if (coefficients[0] == -1) {
    test.b = compiled_number(addends[0]);
    addends = addends.subspan(1);
    coefficients = coefficients.subspan(1);
  } else if (coefficients[addends.size() - 1] == -1) {
    test.b = compiled_number(addends.back());
    addends = addends.first(addends.size() - 1);
  }
  test.a = sum(addends, coefficients, 0);
  return decide(test);
}

Register LaneCompiler::sum(std::span<const Term> addends, std::span<const Int> coefficients, Int offset) {
  // An addend that needs no scaling starts the total for free.
  const auto plain = static_cast<std::size_t>(std::ranges::find(coefficients, 1) - coefficients.begin());
  Register total = plain < addends.size() ? compiled_number(addends[plain]) : kZeroRegister;
  for (std::size_t at = 0; at < addends.size(); ++at) {
    if (at == plain) continue;
    total = compute({.code = coefficients[at] == 1 ? Code::Add : Code::AddScaled,
                     .a = total,
                     .b = compiled_number(addends[at]),
                     .m = as_word(coefficients[at]),
                     .k = as_word(std::exchange(offset, 0))});
  }
  return offset == 0 ? total : compute({.code = Code::Add, .a = total, .k = as_word(offset)});
}

// Moves often look at the same sum with different offsets, such as a square's neighbours.
Register LaneCompiler::shifted_sum(std::span<const Term> addends, std::span<const Int> numbers) {
  const std::span<const Int> coefficients = numbers.first(addends.size());
  if (addends.size() < 2 || is_in_section_) return sum(addends, coefficients, numbers.back());
  std::vector<Int> key(coefficients.begin(), coefficients.end());
  for (const Term addend : addends) key.push_back(addend.id);
  const auto [earlier, is_new] = sums_.try_emplace(std::move(key));
  if (is_new) earlier->second = {sum(addends, coefficients, numbers.back()), numbers.back()};
  const auto [total, offset] = earlier->second;
  return is_new ? total
                : compute({.code = Code::Add, .a = total, .k = as_word(Wide{numbers.back()} - offset)});
}

Register LaneCompiler::fold(Code code, std::span<const Term> operands) {
  Register result = compiled_number(operands[0]);
  for (const Term operand : operands.subspan(1)) {
    result = compute({.code = code, .a = result, .b = compiled_number(operand)});
  }
  return result;
}

Register LaneCompiler::element(std::span<const Term> operands) {
  const Register key = compiled_number(operands[0]);
  const auto items = operands.subspan(1);
  if (std::ranges::any_of(items, [&](Term item) { return terms_->op(item) != Op::Variable; })) {
    return compute({.code = Code::Pick, .a = key, .b = list_numbers(items), .c = count_of(items)});
  }
  std::vector<std::uint32_t> variables;
  variables.reserve(items.size());
  for (const Term item : items) variables.push_back(static_cast<std::uint32_t>(terms_->variable_index(item)));
  const std::vector<FieldRun> runs = field_runs(*program_.layout, variables);
  if (runs.empty())
    return compute({.code = Code::Read, .a = key, .b = list(variables), .c = count_of(items)});
  Register value = kZeroRegister;
  for (const FieldRun& run : runs)
    value = compute({.code = Code::ReadRun, .a = value, .b = key, .k = list(run)});
  return value;
}

Register LaneCompiler::lookup(Register key, const ConstantTable& table) {
  program_.tables.push_back(&table);
  return compute({.code = Code::Lookup, .a = key, .c = count_of(program_.tables) - 1});
}

Register LaneCompiler::any_operation(Term term) {
  const auto operands = terms_->operands(term);
  if (auto table = tabulate_operation(*terms_, term)) {
    program_.own_tables.push_back(std::make_unique<ConstantTable>(std::move(table->values)));
    return lookup(sum(operands, table->strides, table->offset), *program_.own_tables.back());
  }
  return compute(
      {.code = Code::Evaluate, .b = list_numbers(operands), .c = count_of(operands), .k = term.id});
}

std::uint32_t LaneCompiler::list_numbers(std::span<const Term> operands) {
  std::vector<Register> registers;
  registers.reserve(operands.size());
  for (const Term operand : operands) registers.push_back(compiled_number(operand));
  return list(registers);
}

}  // namespace btlang::paths
