#include "cli/fingerprint.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "runtime/model/hash.hpp"

namespace btlang::cli {
namespace {

class Hasher {
 public:
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  template <class... Parts>
  void add_all(const Parts&... parts) {
    (add(parts), ...);
  }

  template <class Word>
    requires std::integral<Word> || std::is_enum_v<Word>
  void add(Word word) {
    hash_ = mix_hash(hash_, static_cast<std::uint64_t>(word));
  }

  template <std::ranges::sized_range Items>
  void add(const Items& items) {
    add(std::ranges::size(items));
    for (const auto& item : items) add(item);
  }

  void add(char byte) { add(static_cast<unsigned char>(byte)); }  // Its sign differs between machines.
  void add(Term term) { add(term.id); }
  void add(Interval interval) { add_all(interval.min, interval.max); }
  void add(Clue clue) { add_all(clue.variable, clue.value); }
  void add(const Variable& variable) { add_all(variable.domain.intervals(), variable.helper); }
  void add(const Constraint& constraint) { add(constraint.condition); }
  void add(const StateWrite& write) {
    add_all(write.condition, write.cell.first, write.cell.count, write.cell.key, write.value);
  }
  void add(const Move& move) { add_all(move.label, move.guard, move.fits, move.cost, move.writes); }
  void add(const Axis& axis) { add_all(to_literal(axis.keys), axis.is_map); }

  void add(const VarArray& array) {
    add_all(array.name, array.axes, array.first, array.coding.type, array.coding.denominator);
    if (array.coding.alphabet != nullptr) add(to_literal(array.coding.alphabet->strings));
  }

  void add(const Terms& terms) {
    std::unordered_set<const ConstantTable*> tables;
    for (Term term; term.id < terms.size(); ++term.id) {
      const Op op = terms.op(term);
      add_all(op, terms.operands(term), terms.numbers(term));
      if (!has_table(op)) continue;
      const ConstantTable& table = terms.table(terms.numbers(term));
      if (tables.insert(&table).second) add_all(table.values(), table.bytes());
    }
  }

 private:
  std::uint64_t hash_ = 0;
};

}  // namespace

std::string fingerprint(const Spec& spec, const Request& request) {
  const Model& model = spec.model();
  Hasher hasher;
  hasher.add_all(std::string_view(BTLANG_VERSION), model.terms, model.variables, model.constraints,
                 model.stated_clues(), model.objectives, model.maximize, spec.arrays());
  if (const auto& space = model.state_space)
    hasher.add_all(space->start, space->moves, space->target, space->measure, space->maximize);
  for (std::size_t position = 0; position < model.objectives.size(); ++position)
    hasher.add(spec.objective_value(position, 1).text());
  const bool optimises = request.optimise && spec.goal() == StatedGoal::Optimise;
  hasher.add_all(request.goal, optimises, request.limit.value_or(0), request.seed, request.shard.count);
  return fmt::format("{:016x}", hasher.hash());
}

}  // namespace btlang::cli
