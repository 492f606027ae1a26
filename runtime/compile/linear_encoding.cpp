#include "runtime/compile/linear_encoding.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/compile/linear_sums.hpp"

namespace btlang {
namespace {

using Relation = Linear::Relation;

// A variable with two values up to this far apart counts as a literal.
constexpr Int kWidestStep = Int{1} << 20U;

// Adds up the weights of equal items, and drops those that come to 0.
template <class Weighted, class Item>
void merge_repeats(std::vector<Weighted>& terms, Item Weighted::* item) {
  std::ranges::sort(terms, {}, item);
  std::size_t kept = 0;
  for (const Weighted term : terms) {
    if (kept > 0 && terms[kept - 1].*item == term.*item) {
      terms[kept - 1].weight = checked(Wide{terms[kept - 1].weight} + term.weight);
    } else {
      terms[kept++] = term;
    }
    if (terms[kept - 1].weight == 0) --kept;
  }
  terms.erase(terms.begin() + static_cast<Int>(kept), terms.end());
}

// False if that shows that the sum never equals the bound.
bool divide_by_common_factor(Linear& linear) {
  Int factor = 0;
  for (const WeightedVar term : linear.sum.vars) factor = std::gcd(factor, term.weight);
  for (const WeightedLit term : linear.sum.lits) factor = std::gcd(factor, term.weight);
  if (factor <= 1) return true;
  for (WeightedVar& term : linear.sum.vars) term.weight /= factor;
  for (WeightedLit& term : linear.sum.lits) term.weight /= factor;
  const bool divides = linear.bound % factor == 0;
  linear.bound = floor_div<Wide>(linear.bound, factor);
  return divides;
}

bool tighten(ProblemBuilder& builder, const Linear& linear) {
  const SumReach reach = reach_of(linear.sum, builder.problem());
  const Wide below = linear.bound - reach.min;
  const Wide above = linear.relation == Relation::Equal ? reach.max - linear.bound : reach.widest_term;
  if (below < 0 || above < 0) throw Impossible{};
  bool changed = false;
  for (const auto [weight, var] : linear.sum.vars) {
    const Interval old = builder.bounds(View{var});
    if (weight * (Wide{old.max} - old.min) <= std::min(below, above)) continue;
    builder.narrow(View{var}, {saturate(old.max - above / weight), saturate(old.min + below / weight)});
    changed = true;
  }
  return changed;
}

std::vector<Lit> lits_of(const LinearSum& sum) {
  std::vector<Lit> lits;
  lits.reserve(sum.lits.size() + 1);
  for (const WeightedLit term : sum.lits) lits.push_back(term.lit);
  return lits;
}

bool is_plain_count(const LinearSum& sum) {
  return sum.vars.empty() && std::ranges::all_of(sum.lits, [](WeightedLit term) { return term.weight == 1; });
}

void add_at_most(ProblemBuilder& builder, Linear linear) {
  linear.relation = Relation::AtMost;
  const SumReach reach = reach_of(linear.sum, builder.problem());
  if (reach.max <= linear.bound) return;
  if (reach.min > linear.bound) return builder.add_clause({~linear.condition});
  std::vector<WeightedLit>& lits = linear.sum.lits;
  const auto decides_alone = [&](WeightedLit term) { return reach.max - term.weight <= linear.bound; };
  if (linear.sum.vars.size() <= 1 && std::ranges::all_of(lits, decides_alone)) {
    std::vector<Lit> clause{~linear.condition};
    for (const WeightedLit term : lits) {
      clause.push_back(~term.lit);
      linear.bound -= term.weight;
    }
    for (const auto [weight, var] : linear.sum.vars) {
      clause.push_back(builder.at_most(View{var}, floor_div<Wide>(linear.bound, weight)));
    }
    return builder.add_clause(clause);
  }
  if (linear.condition != kTrueLit) return builder.add(std::move(linear));
  if (is_plain_count(linear.sum) && linear.bound == 1) return builder.add(AtMostOne{lits_of(linear.sum)});
  if (is_plain_count(linear.sum) && linear.bound == 0) {
    for (const WeightedLit term : lits) builder.add_clause({~term.lit});
    return;
  }
  tighten(builder, linear);
  // A "big M" is a condition in disguise.
  if (lits.size() == 1 && decides_alone(lits[0])) {
    linear.condition = lits[0].lit;
    linear.bound -= lits[0].weight;
    lits.clear();
  }
  builder.add(std::move(linear));
}

// The value of one of two variables that goes with each value of the other, if any, as literals.
template <class Visit>
void for_each_partner(ProblemBuilder& builder, const Linear& linear, std::size_t side, const Visit& visit) {
  const WeightedVar own = linear.sum.vars[side];
  const WeightedVar other = linear.sum.vars[1 - side];
  for (const Int value : builder.domain(View{own.var}).values()) {
    const Wide rest = linear.bound - Wide{own.weight} * value;
    const Lit partner =
        rest % other.weight == 0 ? builder.equals(View{other.var}, saturate(rest / other.weight)) : kFalseLit;
    visit(builder.equals(View{own.var}, value), partner);
  }
}

bool is_small_pair(ProblemBuilder& builder, const LinearSum& sum, std::uint64_t most) {
  return sum.lits.empty() && sum.vars.size() == 2 &&
         std::ranges::all_of(sum.vars,
                             [&](WeightedVar term) { return builder.width(View{term.var}) <= most; }) &&
         std::ranges::all_of(sum.vars,
                             [&](WeightedVar term) { return builder.keep_values(View{term.var}, most); });
}

void link_values(ProblemBuilder& builder, const Linear& linear) {
  for (const std::size_t side : {0, 1}) {
    for_each_partner(builder, linear, side,
                     [&](Lit own, Lit partner) { builder.add_clause({~linear.condition, ~own, partner}); });
  }
}

void add_equal(ProblemBuilder& builder, Linear linear) {
  const SumReach reach = reach_of(linear.sum, builder.problem());
  if (linear.sum.lits.empty() && linear.sum.vars.size() == 1) {
    return builder.add_clause(
        {~linear.condition, builder.equals(View{linear.sum.vars[0].var}, saturate(linear.bound))});
  }
  if (linear.condition == kTrueLit && is_plain_count(linear.sum) && linear.sum.size() > 2) {
    if (linear.bound == reach.max - 1) linear = reversed(linear);
    if (linear.bound == 1) return builder.add(AtMostOne{lits_of(linear.sum), true});
  }
  const bool is_tiny = linear.sum.size() <= 2 && linear.sum.vars.size() <= 1;
  if (is_tiny || linear.bound <= reach.min || linear.bound >= reach.max) {
    add_at_most(builder, reversed(linear));
    return add_at_most(builder, std::move(linear));
  }
  if (linear.condition == kTrueLit) {
    tighten(builder, linear);
  } else if (is_small_pair(builder, linear.sum, builder.parameters().values_in_clauses)) {
    link_values(builder, linear);
  }
  builder.add(std::move(linear));
}

void add_not_equal(ProblemBuilder& builder, Linear linear) {
  const SumReach reach = reach_of(linear.sum, builder.problem());
  if (linear.bound < reach.min || linear.bound > reach.max) return;
  const std::vector<WeightedVar>& vars = linear.sum.vars;
  if (linear.sum.lits.empty() && vars.size() == 1) {
    const auto value = static_cast<Int>(linear.bound);
    return builder.add_member(View{vars[0].var}, Domain(value, value).complement(), linear.condition);
  }
  if (linear.condition == kTrueLit && is_difference(linear.sum) && reach.fits_int(linear.bound) &&
      vars[0].var.negated() != vars[1].var.negated()) {
    const std::size_t positive = vars[0].var.negated() ? 1 : 0;
    for (const WeightedVar term : vars)
      builder.keep_values(View{term.var}, builder.parameters().values_when_differing);
    push_polling(builder.problem().differs,
                 {vars[positive].var, -vars[1 - positive].var, static_cast<Int>(linear.bound)});
    return;
  }
  if (is_small_pair(builder, linear.sum, builder.parameters().values_in_clauses)) {
    return for_each_partner(builder, linear, 0, [&](Lit own, Lit partner) {
      builder.add_clause({~linear.condition, ~own, ~partner});
    });
  }
  Linear below = linear;
  Linear above = reversed(linear);
  --below.bound;
  --above.bound;
  if (linear.bound == reach.max) return add_at_most(builder, std::move(below));
  if (linear.bound == reach.min) return add_at_most(builder, std::move(above));
  const auto keeps_values = [&](WeightedVar term) { return builder.keeps_values(View{term.var}); };
  if (!builder.learning() || std::ranges::all_of(vars, keeps_values)) return builder.add(std::move(linear));
  // Bounds learn nothing from "not equal" until it is split into "less" and "greater".
  below.condition = builder.add_literal(Role::Helper);
  above.condition = linear.condition == kTrueLit ? ~below.condition : builder.add_literal(Role::Helper);
  builder.add_clause({~linear.condition, below.condition, above.condition});
  add_at_most(builder, std::move(below));
  add_at_most(builder, std::move(above));
}

}  // namespace

Linear LinearForm::normalised(ProblemBuilder& builder) const {
  Linear linear{.sum = {}, .bound = -offset_};
  LinearSum& sum = linear.sum;
  const auto add_lit = [&](Int weight, Lit given) {
    const Lit lit = builder.simplified(given);
    if (lit == kTrueLit || (lit.negated() && lit != kFalseLit)) linear.bound -= weight;
    if (lit.atom() != 0)
      sum.lits.push_back(lit.negated() ? WeightedLit{-weight, ~lit} : WeightedLit{weight, lit});
  };
  sum.vars.reserve(vars_.size());
  for (const auto [weight, var] : vars_) {
    const View view{var};
    const auto [min, max] = builder.bounds(view);
    const Wide step = Wide{max} - min;
    if (step <= 1 || (step <= kWidestStep && magnitude(weight) <= kWidestStep && builder.size(view) == 2)) {
      linear.bound -= Wide{weight} * min;
      add_lit(weight * static_cast<Int>(step), builder.at_least(view, Wide{min} + 1));
    } else {
      sum.vars.push_back(var.negated() ? WeightedVar{-weight, -var} : WeightedVar{weight, var});
    }
  }
  for (const auto [weight, lit] : lits_) add_lit(weight, lit);
  merge_repeats(sum.vars, &WeightedVar::var);
  merge_repeats(sum.lits, &WeightedLit::lit);
  for (WeightedVar& term : sum.vars) {
    if (term.weight < 0) term = {-term.weight, -term.var};
  }
  for (WeightedLit& term : sum.lits) {
    if (term.weight > 0) continue;
    linear.bound -= term.weight;
    term = {-term.weight, ~term.lit};
  }
  return linear;
}

void add_linear(ProblemBuilder& builder, const LinearForm& form, Relation relation, Lit condition) {
  Linear linear = form.normalised(builder);
  linear.relation = relation;
  linear.condition = builder.simplified(condition);
  if (linear.condition == kFalseLit) return;
  const bool can_equal = divide_by_common_factor(linear);
  if (relation == Relation::AtMost) return add_at_most(builder, std::move(linear));
  if (relation == Relation::Equal)
    return can_equal ? add_equal(builder, std::move(linear)) : builder.add_clause({~condition});
  if (can_equal) add_not_equal(builder, std::move(linear));
}

View view_of_form(ProblemBuilder& builder, LinearForm form, Interval bounds, Relation relation) {
  const Linear linear = form.normalised(builder);
  const LinearSum& sum = linear.sum;
  const SumReach reach = reach_of(sum, builder.problem());
  const Domain range(std::max(bounds.min, saturate(reach.min - linear.bound)),
                     std::min(bounds.max, saturate(reach.max - linear.bound)));
  if (range.fixed() && sum.size() == 0) return builder.constant(range.min());
  if (sum.size() == 1 && reach.fits_int(linear.bound)) {
    const auto offset = static_cast<Int>(-linear.bound);
    if (!sum.lits.empty() && sum.lits[0].weight == 1) {
      const View truth = builder.view_of(sum.lits[0].lit);
      if (magnitude(Wide{truth.offset} + offset) <= kMaxMagnitude) return truth + offset;
    }
    if (!sum.vars.empty() && sum.vars[0].weight == 1) return {sum.vars[0].var, offset};
  }
  const bool two_values = sum.size() == 1 && sum.vars.empty();
  const View result =
      builder.add_variable(two_values ? Domain::of_values(std::array{range.min(), range.max()}) : range,
                           relation == Relation::Equal ? Role::Defined : Role::Helper);
  add_linear(builder, form.add(-1, result), relation);
  return result;
}

void tighten_by_sums(ProblemBuilder& builder) {
  constexpr int kRounds = 6;
  bool changed = true;
  for (int round = 0; round < kRounds && changed; ++round) {
    changed = false;
    const std::vector<Primitive>& all = builder.problem().primitives;
    for (std::size_t at = 0; at < all.size(); ++at, poll_stop()) {
      // Going both ways carries bounds along a chain in either order.
      const auto* linear = std::get_if<Linear>(&all[round % 2 == 0 ? all.size() - 1 - at : at]);
      if (linear == nullptr || linear->condition != kTrueLit || linear->relation == Relation::NotEqual)
        continue;
      changed = tighten(builder, *linear) || changed;
    }
  }
}

void link_tied_values(ProblemBuilder& builder) {
  for (const Primitive& primitive : builder.problem().primitives) {
    const auto* linear = std::get_if<Linear>(&primitive);
    if (linear == nullptr || linear->condition != kTrueLit || linear->relation != Relation::Equal) continue;
    const auto keeps_values = [&](WeightedVar term) { return builder.keeps_values(View{term.var}); };
    if (linear->sum.size() == 2 && std::ranges::any_of(linear->sum.vars, keeps_values) &&
        is_small_pair(builder, linear->sum, builder.parameters().values_when_differing)) {
      link_values(builder, *linear);
    }
  }
}

}  // namespace btlang
