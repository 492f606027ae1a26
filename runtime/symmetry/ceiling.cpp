#include "runtime/symmetry/ceiling.hpp"

#include <algorithm>

namespace btlang {

std::optional<Ceiling> Ceiling::of(const Model& model, const Terms& terms, std::span<const Term> conditions) {
  if (model.objectives.size() != 1 || model.maximize) return std::nullopt;
  Term top = model.objectives[0];
  if (terms.op(top) == Op::Sum && terms.operands(top).size() == 1 && terms.numbers(top)[0] > 0)
    top = terms.operands(top)[0];
  Ceiling ceiling;
  ceiling.covered_.resize(model.variables.size());
  const auto is_variable = [&](Term term) { return terms.op(term) == Op::Variable; };
  if (is_variable(top)) {
    ceiling.cover_those_below(top, terms, conditions);
  } else if (terms.op(top) == Op::Max && std::ranges::all_of(terms.operands(top), is_variable)) {
    for (const Term item : terms.operands(top)) ceiling.covered_[terms.variable_index(item)] = true;
    ceiling.other_conditions_.assign(conditions.begin(), conditions.end());
  }
  return std::ranges::count(ceiling.covered_, true) > 1 ? std::optional(std::move(ceiling)) : std::nullopt;
}

void Ceiling::cover_those_below(Term top, const Terms& terms, std::span<const Term> conditions) {
  other_objectives_ = {top};
  std::optional<Wide> gap;
  for (const Term condition : conditions) {
    const bool negated = terms.op(condition) == Op::Not;
    const Term comparison = negated ? terms.operands(condition)[0] : condition;
    const auto operands = terms.operands(comparison);
    const auto numbers = terms.numbers(comparison);
    const Int sign = negated ? -1 : 1;
    if (terms.op(comparison) == Op::AtMost && operands.size() == 2) {
      const std::size_t low = operands[0] == top ? 1 : 0;
      const Wide own_gap = Wide{sign} * numbers[2] + Int{negated};
      if (operands[1 - low] == top && terms.op(operands[low]) == Op::Variable && numbers[low] == sign &&
          numbers[1 - low] == -sign && gap.value_or(own_gap) == own_gap) {
        gap = own_gap;
        covered_[terms.variable_index(operands[low])] = true;
        continue;
      }
    }
    other_conditions_.push_back(condition);
  }
}

// If two values are exchanged and the image is earlier, then a variable had the higher of them already.
bool Ceiling::allows(const Symmetry& symmetry) const {
  bool renames_covered = false;
  bool does_more = symmetry.renamings.size() != 2 || symmetry.renamings[1].size() != 2;
  for (std::uint32_t variable = 0; variable < covered_.size(); ++variable) {
    const auto [source, renaming] = symmetry.images[variable];
    if (covers(source) != covers(variable)) return false;
    renames_covered = renames_covered || (renaming != 0 && covers(variable));
    does_more = does_more || source != variable || (renaming != 0 && !covers(variable));
  }
  return !renames_covered || !does_more;
}

}  // namespace btlang
