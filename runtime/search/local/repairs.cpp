#include "runtime/search/local/repairs.hpp"

#include <algorithm>

namespace btlang {
namespace {

constexpr int kDraws = 12;
constexpr Work kWorkPerDraw = 14;

}  // namespace

// Scanning alone would favour those that come after a long gap.
template <class Fits>
std::optional<std::size_t> Repairs::any_operand(Term term, const Fits& fits) {
  const std::size_t count = terms_->operands(term).size();
  std::size_t at = 0;
  for (std::size_t tried = 0; tried < count + kDraws; ++tried) {
    at = tried <= kDraws ? random_->below(count) : at + 1 == count ? 0 : at + 1;
    work_ += kWorkPerDraw;
    if (fits(at)) return at;
  }
  return std::nullopt;
}

bool Repairs::can_move(Term term, Int step) const {
  const Interval bounds = terms_->bounds(term);
  return (step >= 0 && live_->value(term) < bounds.max) || (step <= 0 && live_->value(term) > bounds.min);
}

std::optional<Aim> Repairs::addend_for(Aim aim) {
  const Op op = terms_->op(aim.term);
  const Int total = live_->total(aim.term);
  const Int step = op == Op::Sum                 ? aim.step
                   : live_->value(aim.term) == 0 ? -total
                   : op == Op::AtMost            ? 1 - total
                                                 : 0;
  const auto operands = terms_->operands(aim.term);
  const auto weights = terms_->numbers(aim.term);
  // The total of a comparison with one value may say only whether it holds.
  if (op == Op::IsZero && step != 0 && operands.size() == 1 && weights[0] == 1)
    return Aim{operands[0], -weights[1] - live_->value(operands[0])};
  const auto at = any_operand(aim.term, [&](std::size_t place) {
    return can_move(operands[place], weights[place] > 0 ? step : -step);
  });
  if (!at) return std::nullopt;
  const Int size = ceil_div(magnitude(step), magnitude(weights[*at]));
  return Aim{operands[*at], (step > 0) == (weights[*at] > 0) ? size : -size};
}

std::optional<Aim> Repairs::operand_for(Aim aim) {
  const Op op = terms_->op(aim.term);
  if (is_sum(op)) return addend_for(aim);
  const auto operands = terms_->operands(aim.term);
  const Int value = live_->value(aim.term);
  const Int step = terms_->is_condition(aim.term) ? 1 - 2 * value : aim.step;
  const auto pick = [&](Int own_step, const auto& fits) -> std::optional<Aim> {
    const auto at = any_operand(aim.term, [&](std::size_t place) {
      return can_move(operands[place], own_step) && fits(live_->value(operands[place]));
    });
    return at ? std::optional(Aim{operands[*at], own_step}) : std::nullopt;
  };
  switch (op) {
    case Op::Not: return Aim{operands[0], -step};
    case Op::Abs: return Aim{operands[0], live_->value(operands[0]) < 0 ? -step : step};
    case Op::And:
    case Op::Min: return pick(step, [&](Int own) { return step < 0 || own == value; });
    case Op::Or:
    case Op::Max: return pick(step, [&](Int own) { return step > 0 || own == value; });
    case Op::AllDifferent:
      return pick(0, [&](Int own) { return value != 0 || live_->takers(aim.term, own) > 1; });
    case Op::Element:
      if (random_->one_in(2)) return Aim{operands[0], 0};
      return Aim{operands[1 + std::clamp<Int>(live_->value(operands[0]), 0, std::ssize(operands) - 2)], step};
    default: return pick(0, [](Int) { return true; });
  }
}

std::optional<Int> Repairs::value_for(Aim aim, bool exactly) {
  const Int now = live_->value(aim.term);
  Interval range = store_->range(Var::at(terms_->variable_index(aim.term)));
  if (aim.step > 0) range.min = now + 1;
  if (aim.step < 0) range.max = now - 1;
  if (range.min > range.max) return std::nullopt;
  Int value = std::clamp(now + aim.step, range.min, range.max);
  if (exactly) return allows(aim.term, value) && value != now ? std::optional(value) : std::nullopt;
  if (aim.step != 0 && random_->one_in(2) && allows(aim.term, value)) return value;
  for (int draw = 0; draw < kDraws; ++draw) {
    value = range.min + static_cast<Int>(random_->below(range.max - range.min + 1));
    if (value != now && allows(aim.term, value)) return value;
  }
  return std::nullopt;
}

// Two variables that exchange their values leave a count, or an AllDifferent, that holds them both as it was.
void Repairs::find_partner(Repair& repair, bool exactly) {
  const Int own = live_->value(repair.variable);
  Term shared = live_->equality(repair.variable, own);
  if (shared == Terms::kFalse || (!live_->uses(repair.variable).empty() && random_->one_in(2)))
    shared = repair.variable;
  while (terms_->operands(shared).size() <= 1 && !live_->uses(shared).empty())
    shared = live_->uses(shared)[random_->below(live_->uses(shared).size())].user;
  const auto operands = terms_->operands(shared);
  for (int draw = 0; draw < 2 * kDraws && operands.size() > 1; ++draw) {
    work_ += kWorkPerDraw;
    Term other = operands[random_->below(operands.size())];
    while (terms_->operands(other).size() == 1) other = terms_->operands(other)[0];
    const Int value = live_->value(other);
    if (terms_->op(other) != Op::Variable || value == own || (exactly && value != repair.value) ||
        (value > own) != (repair.value > own) || !allows(other, own) || !allows(repair.variable, value))
      continue;
    repair = {repair.variable, value, other};
    return;
  }
}

std::optional<Repair> Repairs::draw(Aim first, bool swaps) {
  std::optional<Aim> aim = first;
  bool exactly = false;
  while (aim && !terms_->operands(aim->term).empty()) {
    exactly = terms_->op(aim->term) == Op::IsZero && terms_->operands(aim->term).size() == 1 &&
              live_->value(aim->term) == 0;
    aim = operand_for(*aim);
  }
  if (!aim || terms_->op(aim->term) != Op::Variable) return std::nullopt;
  const std::optional<Int> value = value_for(*aim, exactly);
  if (!value) return std::nullopt;
  Repair repair{aim->term, *value, std::nullopt};
  if (swaps) find_partner(repair, exactly);
  return repair;
}

}  // namespace btlang
