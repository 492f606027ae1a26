// The part of Translator for logic and comparisons.
#include <algorithm>
#include <utility>

#include "runtime/compile/preimage.hpp"
#include "runtime/compile/translator.hpp"

namespace btlang {

using Relation = Linear::Relation;

Translator::Translator(ProblemBuilder& builder)
    : builder_(&builder),
      structure_(builder.problem().structure.get()),
      terms_(&builder.problem().model->terms),
      schedules_(builder) {
  grow_polling(memos_, terms_->size());
}

// Whether it is translated to a literal first, and only by way of that to a view.
bool Translator::is_logical(Term term) const {
  switch (terms_->op(term)) {
    case BTLANG_CONDITION_OPS: return true;
    case Op::Choice:
    case Op::Lookup: return terms_->is_condition(term);
    case Op::Constant:
    case Op::Variable:
    case Op::Element:
    case BTLANG_ARITHMETIC_OPS: break;
  }
  return false;
}

void Translator::translate_fully(Term term) {
  if (is_logical(term)) {
    lit_of(term);
  } else {
    view_of(term);
  }
}

// A comparison of one term with a constant is often an atom of that term's variable.
std::optional<Lit> Translator::existing_lit(Term term) {
  std::optional<Membership> membership = as_membership(*terms_, term);
  if (!membership) return std::nullopt;
  if (is_private(membership->term) && terms_->op(membership->term) != Op::Variable &&
      (terms_->op(membership->term) == Op::Sum || about_operand(*terms_, *membership))) {
    return std::nullopt;
  }
  const View view = view_of(membership->term);
  const Domain present = builder_->domain(view);
  const Domain inside = present.intersection(membership->allowed);
  if (inside.empty() || inside == present) return inside.empty() ? kFalseLit : kTrueLit;
  if (terms_->op(term) == Op::IsZero) return builder_->equals(view, inside.min());
  if (inside == present.intersection({present.min(), inside.max()}))
    return builder_->at_most(view, inside.max());
  if (inside == present.intersection({inside.min(), present.max()}))
    return builder_->at_least(view, inside.min());
  return std::nullopt;
}

Lit Translator::lit_of(Term term, Need need) {
  if (!is_logical(term)) return builder_->at_least(view_of(term), 1);
  Memo& memo = memos_[term.id];
  if (!builder_->learning() || structure_->is_logic(term)) need = kBothWays;
  if (memo.known && (need & ~memo.stated) == 0) return {memo.lit_or_view};
  if (terms_->op(term) == Op::Not) {
    memo = {(~lit_of(terms_->operands(term)[0], flipped(need))).code,
            static_cast<std::uint8_t>(memo.stated | need), true};
    return {memo.lit_or_view};
  }
  if (!memo.known) {
    const std::optional<Lit> existing = existing_lit(term);
    memo = {existing ? existing->code
                     : builder_->add_literal(builder_->learning() ? Role::Helper : Role::Defined).code,
            existing ? std::uint8_t{kBothWays} : std::uint8_t{0}, true};
  }
  const Lit lit{memo.lit_or_view};
  const auto missing = static_cast<std::uint8_t>(need & ~memo.stated);
  memo.stated |= need;
  if ((missing & kWhenLitTrue) != 0) state(term, true, lit);
  if ((missing & kWhenLitFalse) != 0) state(term, false, ~lit);
  return lit;
}

void Translator::enforce(Term term, bool truth, Lit condition) {
  condition = builder_->simplified(condition);
  if (condition == kFalseLit) return;
  Memo& memo = memos_[term.id];
  const bool outright = condition == kTrueLit && (!memo.known || is_global(terms_->op(term)));
  if (!is_logical(term) || (!outright && !is_private(term))) {
    return builder_->add_clause({~condition, lit_implying(term, truth)});
  }
  state(term, truth, condition);
  if (outright && !memo.known) memo = {(truth ? kTrueLit : kFalseLit).code, kBothWays, true};
  if (outright) builder_->add_clause({truth ? Lit{memo.lit_or_view} : ~Lit{memo.lit_or_view}});
}

// Posts the constraints of a logical term itself, and not of a literal that stands for it.
void Translator::state(Term term, bool truth, Lit condition) {
  const Op op = terms_->op(term);
  const auto operands = terms_->operands(term);
  switch (op) {
    case Op::Not: return enforce(operands[0], !truth, condition);
    case Op::And:
    case Op::Or:
      if (truth == (op == Op::Or)) return state_disjunction(term, truth, condition);
      for (const Term operand : operands) {
        // Outside the root a term is stated in both directions, which a literal for each part keeps linear.
        if (builder_->learning() && memos_[term.id].stated != kBothWays) {
          enforce(operand, truth, condition);
        } else {
          builder_->add_clause({~condition, lit_implying(operand, truth)});
        }
      }
      return;
    case Op::Xor: return state_parity(term, truth, condition);
    case Op::Choice: {
      const Lit chooser = lit_of(operands[0]);
      const Lit then = lit_implying(operands[1], truth);
      const Lit otherwise = lit_implying(operands[2], truth);
      builder_->add_clause({~condition, ~chooser, then});
      builder_->add_clause({~condition, chooser, otherwise});
      return builder_->add_clause({~condition, then, otherwise});
    }
    case Op::Lookup: {
      const Domain wanted(Int{truth}, Int{truth});
      if (const auto keys = about_operand(*terms_, {term, wanted})) {
        return builder_->add_member(index_of(operands[0]), keys->allowed, condition);
      }
      return builder_->add_member(define(term, {}), wanted, condition);
    }
    case Op::AtMost:
    case Op::IsZero:
    case Op::Member: return state_comparison(term, truth, condition);
    case Op::Table: return state_table(term, truth, condition);
    case BTLANG_GLOBAL_OPS: return state_global(term, truth, condition);
    case Op::Constant:
    case Op::Variable:
    case Op::Element:
    case BTLANG_ARITHMETIC_OPS: throw std::logic_error("a number is stated as a condition");
  }
}

// At least one operand has this truth value.
void Translator::state_disjunction(Term term, bool truth, Lit condition) {
  const auto operands = terms_->operands(term);
  const auto is_inlined = [&](Term operand) {
    return is_private(operand) && is_logical(operand) && !structure_->is_logic(operand);
  };
  if (condition == kTrueLit && operands.size() == 2 && std::ranges::any_of(operands, is_inlined)) {
    const std::size_t last = is_inlined(operands[1]) ? 1 : 0;
    return enforce(operands[last], truth, ~lit_implying(operands[1 - last], truth));
  }
  std::vector<Lit> clause{~condition};
  for (const Term operand : operands) clause.push_back(lit_implying(operand, truth));
  builder_->add_clause(clause);
}

void Translator::state_parity(Term term, bool truth, Lit condition) {
  const auto operands = terms_->operands(term);
  const Term last = operands.back();
  Lit odd = kFalseLit;
  for (const Term operand : operands.first(operands.size() - 1)) {
    const Lit next = lit_of(operand);
    const Lit before = std::exchange(odd, odd == kFalseLit ? next : builder_->add_literal());
    if (before == kFalseLit) continue;
    for (const Lit side : {next, ~next}) {
      builder_->add_clause({~side, ~before, side == next ? ~odd : odd});
      builder_->add_clause({~side, before, side == next ? odd : ~odd});
    }
  }
  const Lit wanted = truth ? ~odd : odd;
  if (condition == kTrueLit && is_logical(last) && !memos_[last.id].known && !structure_->is_logic(last)) {
    // "b <=> comparison" needs no second literal.
    memos_[last.id] = {wanted.code, kBothWays, true};
    state(last, true, wanted);
    return state(last, false, ~wanted);
  }
  const Lit actual = lit_of(last);
  builder_->add_clause({~condition, ~wanted, actual});
  builder_->add_clause({~condition, wanted, ~actual});
}

void Translator::state_comparison(Term term, bool truth, Lit condition) {
  if (std::optional<Membership> membership = as_membership(*terms_, term)) {
    return state_member(membership->term, truth ? membership->allowed : membership->allowed.complement(),
                        condition);
  }
  LinearForm form;
  if (terms_->op(term) == Op::AtMost) {
    if (try_each_branch(term, truth, condition)) return;
    add_sum(form, term, truth ? 1 : -1, kWhenLitFalse);
    return add_linear(*builder_, form.add(Wide{!truth}), Relation::AtMost, condition);
  }
  if (truth && condition == kTrueLit && try_definition(term)) return;
  add_sum(form, term, 1, kBothWays);
  add_linear(*builder_, form, truth ? Relation::Equal : Relation::NotEqual, condition);
}

// "max(a, b) <= y" is "a <= y" and "b <= y", with no variable for the maximum; likewise for abs and min.
bool Translator::try_each_branch(Term inequality, bool truth, Lit condition) {
  constexpr std::size_t kMostOperands = 3;
  const auto operands = terms_->operands(inequality);
  const auto numbers = terms_->numbers(inequality);
  const Int sign = truth ? 1 : -1;
  const auto splits = [&](std::size_t at) {
    const Op op = terms_->op(operands[at]);
    return is_private(operands[at]) &&
           (sign * numbers[at] > 0 ? op == Op::Abs || op == Op::Max : op == Op::Min);
  };
  std::size_t split = 0;
  while (split < operands.size() && !splits(split)) ++split;
  if (split == operands.size() || operands.size() > kMostOperands) return false;
  LinearForm rest;
  rest.add(Wide{sign} * numbers.back() + Int{!truth});
  for (std::size_t at = 0; at < operands.size(); ++at) {
    if (at != split) add_term(rest, operands[at], sign * numbers[at], kWhenLitFalse, false);
  }
  for (const Term branch : terms_->operands(operands[split])) {
    for (const Int side : {1, -1}) {
      if (side < 0 && terms_->op(operands[split]) != Op::Abs) continue;
      LinearForm form = rest;
      add_term(form, branch, side * sign * numbers[split], kWhenLitFalse, is_private(branch));
      add_linear(*builder_, form, Relation::AtMost, condition);
    }
  }
  return true;
}

// In "x == f(y)", x itself holds the result of f.
bool Translator::try_definition(Term equation) {
  const auto operands = terms_->operands(equation);
  const auto numbers = terms_->numbers(equation);
  if (operands.size() != 2 || numbers[0] != 1 || numbers[1] != -1) return false;
  const Term function = operands[1];
  if (terms_->operands(function).empty() || terms_->op(function) == Op::Sum || is_logical(function))
    return false;
  const View other = view_of(operands[0]);
  if (memos_[function.id].known) return false;
  const Interval bounds = terms_->bounds(function);
  builder_->narrow(other, transformed({bounds.min, bounds.max}, false, -Wide{numbers[2]}));
  if (magnitude(Wide{other.offset} + numbers[2]) > kMaxMagnitude) return false;
  view_of(function, other + numbers[2]);
  return true;
}

void Translator::state_member(Term term, Domain allowed, Lit condition) {
  Membership membership{term, std::move(allowed)};
  while (!memos_[membership.term.id].known && !is_logical(membership.term)) {
    // A term that others need as well shares its variable, unless it is a mere function of one.
    if (structure_->uses(membership.term) > 2 && structure_->few_variables(membership.term).size() != 1)
      break;
    std::optional<Membership> inner = about_operand(*terms_, membership);
    if (!inner) break;
    const bool through_lookup = terms_->op(membership.term) == Op::Lookup;
    membership = std::move(*inner);
    if (through_lookup) return builder_->add_member(index_of(membership.term), membership.allowed, condition);
  }
  term = membership.term;
  if (terms_->op(term) == Op::Sum && !memos_[term.id].known &&
      (structure_->uses(term) <= 2 || terms_->operands(term).size() <= 2)) {
    return state_sum_member(term, membership.allowed, condition);
  }
  // With its result known, "x[y[i]] == i" is a clause for each key.
  const bool is_pinned = builder_->learning() && condition == kTrueLit && terms_->op(term) == Op::Element &&
                         membership.allowed.fixed();
  const Target target = is_pinned ? Target(builder_->constant(membership.allowed.min())) : Target();
  builder_->add_member(view_of(term, target), membership.allowed, condition);
}

void Translator::state_sum_member(Term sum, const Domain& allowed, Lit condition) {
  const Interval bounds = terms_->bounds(sum);
  const Domain inside = allowed.intersection({bounds.min, bounds.max});
  if (inside.empty()) return builder_->add_clause({~condition});
  const auto compare = [&](Int sign, Int value, Relation relation) {
    LinearForm form;
    add_sum(form, sum, sign, relation == Relation::AtMost ? kWhenLitFalse : kBothWays);
    add_linear(*builder_, form.add(-Wide{sign} * value), relation, condition);
  };
  if (inside.fixed()) return compare(1, inside.min(), Relation::Equal);
  const Domain holes = inside.complement().intersection({inside.min(), inside.max()});
  if (holes.size() > builder_->parameters().holes_in_sum)
    return builder_->add_member(view_of(sum), inside, condition);
  if (inside.max() < bounds.max) compare(1, inside.max(), Relation::AtMost);
  if (inside.min() > bounds.min) compare(-1, inside.min(), Relation::AtMost);
  for (const Int hole : holes.values()) compare(1, hole, Relation::NotEqual);
}

}  // namespace btlang
