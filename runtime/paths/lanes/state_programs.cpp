#include "runtime/paths/lanes/state_programs.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "runtime/paths/lanes/lane_compiler.hpp"

namespace btlang::paths {
namespace {

// Among more parts of a target than this, each counts as met or not, whatever its sum.
constexpr std::size_t kMostMeasuredParts = 4;

// Compiles the writes of one move, and emits the new state.
class NewState {
 public:
  NewState(LaneCompiler& compiler, const Model& model)
      : compiler_(&compiler), model_(&model), fields_(compiler.program().layout->fields()) {
    for (std::size_t word = 0; word < compiler.program().layout->words(); ++word) {
      words_.push_back(LaneProgram::state_word(word));
    }
  }

  void write_all(std::span<const StateWrite> writes) {
    std::map<std::uint32_t, Patch> patches;
    std::vector<const StateWrite*> others;
    for (const StateWrite& write : writes) {
      // A sum that is later overwritten may have left its field, so only a lone write becomes a patch.
      const auto meets = [&](const StateWrite& other) { return other.cell.may_meet(write.cell); };
      const auto patch = std::ranges::count_if(writes, meets) == 1 ? as_patch(write) : std::nullopt;
      if (!patch) {
        others.push_back(&write);
        continue;
      }
      Patch& merged = patches[fields_[write.cell.first].word];
      merged = {merged.kept & patch->kept, merged.added + patch->added};
    }
    for (const auto& [word, patch] : patches) {
      change(word, {.code = Code::Extract, .m = patch.kept, .k = patch.added});
    }
    for (const StateWrite* write : others) store(*write);
  }

  void emit(std::size_t move, Register cost) {
    compiler_->append({.code = Code::Emit, .a = cost, .b = compiler_->list(words_), .k = move});
  }

 private:
  // All the constants that a move sets or adds in one word take one instruction.
  struct Patch {
    Word kept = ~Word{0};
    Word added = 0;
  };

  [[nodiscard]] std::optional<Patch> as_patch(const StateWrite& write) const {
    if (write.cell.count > 1 || write.condition != Terms::kTrue) return std::nullopt;
    const Terms& terms = model_->terms;
    const Field& field = fields_[write.cell.first];
    if (const auto value = terms.constant_value(write.value)) {
      return Patch{~field.bits(), field.encode(static_cast<Word>(*value))};
    }
    if (write.value == model_->variables[write.cell.first].term) return Patch{};
    const auto addends = terms.operands(write.value);
    const auto numbers = terms.numbers(write.value);
    if (terms.op(write.value) != Op::Sum || addends.size() != 1 || numbers[0] != 1 ||
        addends[0] != model_->variables[write.cell.first].term) {
      return std::nullopt;
    }
    return Patch{.added = static_cast<Word>(numbers[1]) << field.shift};
  }

  void change(std::uint32_t word, Instruction instruction) {
    instruction.a = words_[word];
    instruction.out = words_[word] = compiler_->program().new_state_word(word);
    compiler_->append(instruction);
  }

  void store(const StateWrite& write) {
    const StateCell& cell = write.cell;
    const Register value = compiler_->number(write.value);
    const Mask lanes = compiler_->condition(write.condition);
    const Register key = compiler_->number(cell.key);
    const auto variables = std::views::iota(cell.first, cell.first + cell.count);
    const std::vector<FieldRun> runs = field_runs(*compiler_->program().layout, variables);
    for (const FieldRun& run : runs) {
      change(run.first.word,
             {.code = Code::StoreRun, .b = key, .c = lanes, .d = value, .k = compiler_->list(run)});
    }
    if (!runs.empty()) return;
    for (const std::uint32_t variable : variables) {
      const std::uint32_t word = fields_[variable].word;
      if (words_[word] == LaneProgram::state_word(word)) change(word, {.code = Code::Add});
    }
    compiler_->append({.code = Code::Store, .a = key, .b = value, .c = lanes, .k = cell.first});
  }

  LaneCompiler* compiler_;
  const Model* model_;
  std::span<const Field> fields_;
  std::vector<Register> words_;  // Where each word of the new state is so far.
};

}  // namespace

LaneProgram compile_moves(const Model& model, const StateLayout& layout, bool with_costs) {
  const std::vector<Move>& moves = model.state_space.value().moves;
  LaneCompiler compiler(model, layout);
  std::vector<Mask> guards;
  guards.reserve(moves.size());
  for (const Move& move : moves) guards.push_back(compiler.all_of(std::array{move.guard, move.fits}));
  for (std::size_t at = 0; at < moves.size(); ++at) {
    if (guards[at] == kNoLanes) continue;
    compiler.begin(guards[at]);
    NewState state(compiler, model);
    state.write_all(moves[at].writes);
    state.emit(at, with_costs ? compiler.number(moves[at].cost) : kZeroRegister);
    compiler.end();
  }
  return compiler.finish(0);
}

LaneProgram compile_conditions(const Model& model, const StateLayout& layout,
                               std::span<const Term> conditions) {
  LaneCompiler compiler(model, layout);
  return compiler.finish(compiler.all_of(conditions));
}

LaneProgram compile_distance(const Model& model, const StateLayout& layout) {
  const Term target = model.state_space.value().target;
  LaneCompiler compiler(model, layout);
  const auto parts = model.terms.op(target) == Op::And ? model.terms.operands(target) : std::span(&target, 1);
  Register total = kZeroRegister;
  for (const Term part : parts) {
    total = parts.size() > kMostMeasuredParts
                ? compiler.add_if(total, negated(compiler.condition(part)))
                : compiler.compute({.code = Code::Add, .a = total, .b = compiler.distance(part)});
  }
  return compiler.finish(total);
}

}  // namespace btlang::paths
