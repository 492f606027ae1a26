#include "runtime/store/packed/open_terms.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

namespace btlang {
namespace {

constexpr std::uint64_t kMostValuesWithoutCreeping = 16;
constexpr std::size_t kMostWordsScanned = 4;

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
  subscribe_to_terms(triggers, 0, SIZE_MAX);
  triggers.on_true(condition_);
}

void OpenSum::subscribe_to_terms(Triggers& triggers, std::size_t first, std::size_t end) const {
  using Relation = Linear::Relation;
  for (std::size_t term = first; term < std::min(end, vars_.size() + lits_.size()); ++term) {
    if (term >= vars_.size()) {
      const Lit lit = lits_[term - vars_.size()].lit;
      relation_ == Relation::AtMost ? triggers.on_true(lit) : triggers.on_decided(lit);
    } else if (const View view{vars_[term].var}; relation_ == Relation::NotEqual) {
      triggers.on_fixed(view);
    } else {
      relation_ == Relation::AtMost ? triggers.on_min(view) : triggers.on_bounds(view);
    }
  }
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

[[gnu::always_inline]] inline void OpenSum::add_word(PackedStore& store, std::size_t word,
                                                     Totals& totals) const {
  Mask closed = 0;
  Int settled = 0;
  store.spend(2 * Work{count_bits(store.block()[open_ + word])});
  for (Mask open = store.block()[open_ + word]; open != 0; open &= open - 1) {
    const unsigned place = lowest_bit(open);
    const Reach reach = reach_of(store, word * kMaskBits + place);
    closed |= bit_at(place) & all_bits_if(reach.width == 0);
    settled += reach.least & static_cast<Int>(all_bits_if(reach.width == 0));
    totals.least += reach.least;
    totals.width += reach.width;
    totals.widest = std::max(totals.widest, reach.width);
  }
  totals.least -= settled;
  if (closed != 0 || words() == 1) store.edit(open_ + word) ^= closed;
  store.edit(rest_) -= static_cast<Block::Word>(settled);
}

template <class WidestIn>
[[gnu::always_inline]] inline bool OpenSum::narrow(PackedStore& store, Totals totals,
                                                   const WidestIn& widest_in) const {
  const auto [least, width, widest] = totals;
  const Int to_add = static_cast<Int>(store.block()[rest_]) - least;
  if (relation_ == Linear::Relation::NotEqual) {
    if (to_add < 0 || to_add > width) return store.retire_if(true);
    return width == 0 ? store.set(~condition_, LazyReason{})
                      : width > widest || avoid_in_last_term(store, to_add);
  }
  const bool equal = relation_ == Linear::Relation::Equal;
  const Int to_spare = equal ? width - to_add : widest;
  if (std::min(to_add, to_spare) < 0) return store.set(~condition_, LazyReason{});
  if (may_creep_ && !is_divisible(store, to_add)) return store.set(~condition_, LazyReason{});
  if (widest <= std::min(to_add, to_spare)) return store.retire_if(!equal && width <= to_add);
  if (!store.is_true(condition_)) return true;
  for (std::size_t word = 0; word < words(); ++word) {
    if (widest_in(word) <= std::min(to_add, to_spare)) continue;
    for (Mask open = store.block()[open_ + word]; open != 0; open &= open - 1) {
      if (!narrow_term(store, word * kMaskBits + lowest_bit(open), to_add, to_spare)) return false;
    }
  }
  return true;
}

bool OpenSum::propagate(PackedStore& store) const {
  if (store.is_false(condition_)) return store.retire_if(true);
  Totals totals;
  for (std::size_t word = 0; word < words(); ++word) add_word(store, word, totals);
  return narrow(store, totals, [&](std::size_t) { return totals.widest; });
}

// Keeps the totals of one word's terms in the block, so that a change costs no look at the other words'
// terms.
class OpenSum::Part {
 public:
  static constexpr Cost kCost = Cost::Linear;
  static constexpr std::size_t kWords = 3;

  Part(const OpenSum& sum, std::size_t word, std::size_t place) : sum_(&sum), word_(word), place_(place) {}

  static Totals read(const Block& block, std::size_t place) {
    return {static_cast<Int>(block[place]), static_cast<Int>(block[place + 1]),
            static_cast<Int>(block[place + 2])};
  }

  void subscribe(Triggers& triggers) const {
    sum_->subscribe_to_terms(triggers, word_ * kMaskBits, (word_ + 1) * kMaskBits);
  }
  [[nodiscard]] static std::size_t size() { return 4; }

  bool propagate(PackedStore& store) const {
    Totals totals;
    sum_->add_word(store, word_, totals);
    for (std::size_t at = place_; const Int total : {totals.least, totals.width, totals.widest})
      store.edit(at++) = static_cast<Block::Word>(total);
    return true;
  }

 private:
  const OpenSum* sum_;
  std::size_t word_;
  std::size_t place_;
};

// Being heavy, it runs only when its parts are up to date.
class OpenSum::Whole {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  Whole(std::unique_ptr<OpenSum> sum, std::size_t parts) : sum_(std::move(sum)), parts_(parts) {}

  void subscribe(Triggers& triggers) const { sum_->subscribe(triggers); }
  [[nodiscard]] std::size_t size() const { return sum_->words(); }

  bool propagate(PackedStore& store) const {
    if (store.is_false(sum_->condition_)) return store.retire_if(true);
    const auto part = [&](std::size_t word) {
      return Part::read(store.block(), parts_ + Part::kWords * word);
    };
    Totals totals;
    for (std::size_t word = 0; word < sum_->words(); ++word) {
      const auto [least, width, widest] = part(word);
      totals = {totals.least + least, totals.width + width, std::max(totals.widest, widest)};
    }
    return sum_->narrow(store, totals, [&](std::size_t word) { return part(word).widest; });
  }

 private:
  std::unique_ptr<OpenSum> sum_;
  std::size_t parts_;
};

void OpenSum::post(PackedStore& store, const Linear& linear) {
  if (masks_for(linear.sum.size()) <= kMostWordsScanned) return store.add(OpenSum(store, linear));
  auto sum = std::make_unique<OpenSum>(store, linear);
  const std::size_t parts = store.add_bits(sum->words() * Part::kWords * kMaskBits);
  for (std::size_t word = 0; word < sum->words(); ++word)
    store.add(Part(*sum, word, parts + Part::kWords * word));
  store.add(Whole(std::move(sum), parts));
}

// Bounds alone would close in a step at a time on a total that the open weights cannot make.
bool OpenSum::is_divisible(const Domains& domains, Int to_add) const {
  Int divisor = 0;
  for (std::size_t word = 0; word < words(); ++word) {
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
    return to_add % weight != 0 || store.set(to_add == 0 ? lit : ~lit, LazyReason{});
  }
  const auto [weight, var] = vars_[term];
  const Int value = store.lower(var) + to_add / weight;
  return to_add % weight != 0 ||
         store.remove({Var::at(var.index())}, var.negated() ? -value : value, LazyReason{});
}

// A term may rise above its least by `to_add`, and fall below its greatest by `to_spare`.
[[gnu::always_inline]] inline bool OpenSum::narrow_term(PackedStore& store, std::size_t term, Int to_add,
                                                        Int to_spare) const {
  const Int width = reach_of(store, term).width;
  if (width <= std::min(to_add, to_spare)) return true;
  if (term >= vars_.size()) {
    const Lit lit = lits_[term - vars_.size()].lit;
    return store.set(width > to_add ? ~lit : lit, LazyReason{});
  }
  const auto [weight, var] = vars_[term];
  const View view{var};
  const Int least = store.max(view) - to_spare / weight;
  return store.set_max(view, store.min(view) + to_add / weight, LazyReason{}) &&
         store.set_min(view, least, LazyReason{});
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
  return count > 1 || (count == 1 && store.set(lits_[last], LazyReason{}));
}

// One that the store cannot make false, being between a variable's bounds, keeps this awake.
bool ExactlyOne::settle(PackedStore& store, std::size_t taker) const {
  bool all_false = true;
  for (std::size_t word = 0; word < masks_for(lits_.size()); ++word) {
    for (Mask left = store.block()[possible_ + word]; left != 0; left &= left - 1) {
      const std::size_t at = word * kMaskBits + lowest_bit(left);
      if (at == taker) continue;
      if (!store.set(~lits_[at], LazyReason{})) return false;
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
