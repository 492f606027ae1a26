#include "runtime/store/packed/open_terms.hpp"

#include <algorithm>
#include <numeric>

namespace btlang {

namespace {

constexpr std::uint64_t kMostValuesWithoutCreeping = 16;

}  // namespace

OpenSum::OpenSum(PackedStore& store, const Linear& linear)
    : vars_(linear.sum.vars), condition_(linear.condition), relation_(linear.relation) {
  auto bound = static_cast<Int>(linear.bound);
  // A bool's bounds are quicker to read than its literal.
  for (const auto [weight, lit] : linear.sum.lits) {
    const Var var = store.problem().atoms[lit.atom()].var;
    const bool is_bool = store.least(var.index()) == 0 && store.greatest(var.index()) == 1;
    const Mask falsifiers = store.test_of(lit).falsifiers & store.bits(var.index());
    if (is_bool && falsifiers == 1) {
      vars_.push_back({weight, var});
    } else if (is_bool && falsifiers == 2) {
      vars_.push_back({weight, -var});
      bound -= weight;
    } else {
      lits_.push_back({weight, lit});
    }
  }

  may_creep_ = relation_ == Linear::Relation::Equal && std::ranges::any_of(vars_, [&](WeightedVar term) {
                 return term.weight > 1 && store.size(term.var.index()) > kMostValuesWithoutCreeping;
               });
  rest_ = store.add_word(static_cast<Block::Word>(bound));
  open_ = store.add_bits(vars_.size() + lits_.size());
}

void OpenSum::subscribe(Triggers& triggers) const {
  const bool at_most = relation_ == Linear::Relation::AtMost;
  for (const WeightedVar term : vars_) at_most ? triggers.on_min({term.var}) : triggers.on_bounds({term.var});
  for (const WeightedLit term : lits_) at_most ? triggers.on_true(term.lit) : triggers.on_decided(term.lit);
  triggers.on_true(condition_);
}

[[gnu::always_inline]] inline OpenSum::Reach OpenSum::reach_of(const Domains& domains,
                                                               std::size_t term) const {
  if (term < vars_.size()) {
    const auto [weight, var] = vars_[term];
    return {weight * domains.lower(var), weight * (-domains.lower(-var) - domains.lower(var))};
  }
  const auto [weight, lit] = lits_[term - vars_.size()];
  const Int least = weight * static_cast<Int>(domains.is_true(lit));
  return {least, weight * static_cast<Int>(!domains.is_false(lit)) - least};
}

bool OpenSum::propagate(PackedStore& store) const {
  if (store.is_false(condition_)) return store.retire_if(true);
  const std::size_t words = masks_for(vars_.size() + lits_.size());
  Int to_add = static_cast<Int>(store.block()[rest_]);
  Int rest = to_add;
  Int width = 0;
  Int widest = 0;
  for (std::size_t word = 0; word < words; ++word) {
    Mask closed = 0;
    store.spend(2 * Work{count_bits(store.block()[open_ + word])});
    for_each_bit(store.block()[open_ + word], [&](unsigned place) {
      const Reach reach = reach_of(store, word * kMaskBits + place);
      closed |= bit_at(place) & all_bits_if(reach.width == 0);
      rest -= reach.least & static_cast<Int>(all_bits_if(reach.width == 0));
      to_add -= reach.least;
      width += reach.width;
      widest = std::max(widest, reach.width);
    });
    if (closed != 0 || words == 1) store.edit(open_ + word) ^= closed;
  }
  store.edit(rest_) = static_cast<Block::Word>(rest);
  if (relation_ == Linear::Relation::NotEqual) {
    if (to_add < 0 || to_add > width) return store.retire_if(true);
    return width == 0 ? store.set(~condition_, Later{}) : width > widest || avoid_in_last_term(store, to_add);
  }
  const bool equal = relation_ == Linear::Relation::Equal;
  const Int to_spare = equal ? width - to_add : widest;
  if (std::min(to_add, to_spare) < 0) return store.set(~condition_, Later{});
  if (may_creep_ && !is_divisible(store, to_add)) return store.set(~condition_, Later{});
  if (widest <= std::min(to_add, to_spare)) return store.retire_if(!equal && width <= to_add);
  if (!store.is_true(condition_)) return true;
  for (std::size_t word = 0; word < words; ++word) {
    for (Mask open = store.block()[open_ + word]; open != 0; open &= open - 1) {
      if (!narrow_term(store, word * kMaskBits + lowest_bit(open), to_add, to_spare)) return false;
    }
  }
  return true;
}

// Bounds alone would close in a step at a time on a total that the open weights cannot make.
bool OpenSum::is_divisible(const Domains& domains, Int to_add) const {
  Int divisor = 0;
  for (std::size_t word = 0; word < masks_for(vars_.size() + lits_.size()); ++word) {
    for (Mask open = domains.block()[open_ + word]; open != 0 && divisor != 1; open &= open - 1) {
      const std::size_t term = word * kMaskBits + lowest_bit(open);
      divisor =
          std::gcd(divisor, term < vars_.size() ? vars_[term].weight : lits_[term - vars_.size()].weight);
    }
  }
  return divisor == 0 || to_add % divisor == 0;
}

// The one open term must not rise above its least by just `to_add`.
bool OpenSum::avoid_in_last_term(PackedStore& store, Int to_add) const {
  if (!store.is_true(condition_)) return true;
  std::size_t word = 0;
  while (store.block()[open_ + word] == 0) ++word;
  const std::size_t term = word * kMaskBits + lowest_bit(store.block()[open_ + word]);
  if (term >= vars_.size()) {
    const auto [weight, lit] = lits_[term - vars_.size()];
    return to_add % weight != 0 || store.set(to_add == 0 ? lit : ~lit, Later{});
  }
  const auto [weight, var] = vars_[term];
  const Int value = store.lower(var) + to_add / weight;
  return to_add % weight != 0 ||
         store.remove({Var::at(var.index())}, var.negated() ? -value : value, Later{});
}

// A term may rise above its least by `to_add`, and fall below its greatest by `to_spare`.
[[gnu::always_inline]] inline bool OpenSum::narrow_term(PackedStore& store, std::size_t term, Int to_add,
                                                        Int to_spare) const {
  const Int width = reach_of(store, term).width;
  if (width <= std::min(to_add, to_spare)) return true;
  if (term >= vars_.size()) {
    const Lit lit = lits_[term - vars_.size()].lit;
    return store.set(width > to_add ? ~lit : lit, Later{});
  }
  const auto [weight, var] = vars_[term];
  const View view{var};
  const Int least = store.max(view) - to_spare / weight;
  return store.set_max(view, store.min(view) + to_add / weight, Later{}) &&
         store.set_min(view, least, Later{});
}

void ExactlyOne::subscribe(Triggers& triggers) const {
  for (const Lit lit : lits_) triggers.on_decided(lit);
}

bool ExactlyOne::propagate(PackedStore& store) const {
  std::size_t count = 0;
  std::size_t last = 0;
  for (std::size_t word = 0; word < masks_for(lits_.size()); ++word) {
    Mask gone = 0;
    Mask held = 0;
    const Mask before = store.block()[possible_ + word];
    store.spend(4 + 3 * Work{count_bits(before)});
    for_each_bit(before, [&](unsigned place) {
      const Lit lit = lits_[word * kMaskBits + place];
      gone |= bit_at(place) & all_bits_if(store.is_false(lit));
      held |= bit_at(place) & all_bits_if(store.is_true(lit));
    });
    if (held != 0) return settle(store, word * kMaskBits + lowest_bit(held));
    if (gone != 0) store.edit(possible_ + word) ^= gone;
    if (before == gone) continue;
    count += at_most_one_bit(before ^ gone) ? 1 : 2;
    last = word * kMaskBits + lowest_bit(before ^ gone);
  }
  return count > 1 || (count == 1 && store.set(lits_[last], Later{}));
}

// One that the store cannot make false, being between a variable's bounds, keeps this awake.
bool ExactlyOne::settle(PackedStore& store, std::size_t taker) const {
  bool all_false = true;
  for (std::size_t word = 0; word < masks_for(lits_.size()); ++word) {
    for (Mask left = store.block()[possible_ + word]; left != 0; left &= left - 1) {
      const std::size_t at = word * kMaskBits + lowest_bit(left);
      if (at == taker) continue;
      if (!store.set(~lits_[at], Later{})) return false;
      if (store.is_false(lits_[at])) {
        store.edit(possible_ + word) ^= bit_at(at);
      } else {
        all_false = false;
      }
    }
  }
  return store.retire_if(all_false);
}

}  // namespace btlang
