// Gives each constraint a propagator on masks where there is one, and the shared propagators otherwise.
#include <optional>

#include "runtime/propagators/post.hpp"
#include "runtime/store/packed/mask_distinct.hpp"
#include "runtime/store/packed/mask_tables.hpp"
#include "runtime/store/packed/packed_store.hpp"
#include "runtime/store/packed/short_sum.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostSpareValues = 1;
constexpr std::size_t kMostValueSets = 128;
constexpr std::size_t kMostTableWords = 16;

class ClausePropagator {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  explicit ClausePropagator(std::span<const Lit> lits) : lits_(lits.begin(), lits.end()) {}

  void subscribe(Triggers& triggers) const {
    for (const Lit lit : lits_) triggers.on_true(~lit);
  }

  bool propagate(PackedStore& store) const {
    const auto possible = [&](Lit lit) { return !store.is_false(lit); };
    const auto first = std::ranges::find_if(lits_, possible);
    if (first == lits_.end()) return false;
    if (store.is_true(*first)) return store.retire();
    return std::any_of(first + 1, lits_.end(), possible) || store.set(*first, Later{});
  }

 private:
  std::vector<Lit> lits_;
};

// The sets of `count` places among `available` that add up to `total`, unless there are too many.
std::optional<std::vector<Mask>> sets_with_sum(Mask available, std::size_t count, Wide total) {
  struct Partial {
    Mask chosen;
    Mask rest;
    std::size_t count;
    Wide total;
  };
  std::vector<Mask> sets;
  std::vector<Partial> stack{{0, available, count, total}};
  for (std::size_t steps = 0; !stack.empty(); ++steps) {
    if (sets.size() > kMostValueSets || steps > kMaskBits * kMostValueSets) return std::nullopt;
    const Partial top = stack.back();
    stack.pop_back();
    if (top.count == 0 && top.total == 0) sets.push_back(top.chosen);
    if (top.count == 0 || top.rest == 0) continue;
    const Wide left = top.count;
    const Wide spread = left * (left - 1) / 2;
    const unsigned place = lowest_bit(top.rest);
    if (left * place + spread > top.total || left * highest_bit(top.rest) - spread < top.total) continue;
    stack.push_back({top.chosen, top.rest ^ bit_at(place), top.count, top.total});
    stack.push_back({top.chosen | bit_at(place), top.rest ^ bit_at(place), top.count - 1, top.total - place});
  }
  return sets;
}

Mask values_among(const Domains& domains, std::span<const AlignedItem> items) {
  Mask values = 0;
  for (const auto [variable, shift] : items) values |= domains.bits(variable) << shift;
  return values;
}

class Poster {
 public:
  explicit Poster(PackedStore& store) : store_(&store), groups_of_(store.problem().variables.size()) {}

  void post_all() {
    const Problem& problem = store_->problem();
    for (const Primitive& primitive : problem.primitives) {
      if (!std::visit([&](const auto& constraint) { return take(constraint); }, primitive))
        post(*store_, primitive);
    }
    std::erase_if(linears_, [&](const Linear* linear) { return take_equation(*linear); });
    post_linears(*store_, linears_);
    post_differs(*store_, problem.differs);
    for (std::size_t at = 0; at < problem.clauses.size(); ++at) store_->add_clause(problem.clauses[at]);
  }

 private:
  struct Membership {
    const AllDifferent* group;
    Int offset;
    bool operator==(const Membership&) const = default;
  };

  // Each returns whether it has dealt with the constraint.
  template <class Constraint>
  static bool take(const Constraint& /*constraint*/) {
    return false;
  }

  bool take(const Linear& linear) {
    linears_.push_back(&linear);
    return true;
  }

  bool take(const AllDifferent& different) {
    for (const View item : different.items) groups_of_[item.var.index()].push_back({&different, item.offset});
    std::vector<AlignedItem> items = align_items(*store_, different.items);
    if (items.empty()) {
      const std::span<const View> views = different.items;
      for (std::uint32_t taker = 0; taker < views.size(); ++taker) store_->add(Exclusion(views, taker));
      if (!different.needed_values.empty()) store_->add(NeededPlaces(different));
    } else if (count_bits(values_among(*store_, items)) <= items.size() + kMostSpareValues) {
      store_->add(MaskDistinct<true>(std::move(items)));
    } else {
      store_->add(MaskDistinct<false>(std::move(items)));
    }
    return true;
  }

  bool take(const Inverse& inverse) {
    if (std::ssize(inverse.forward) > kMaskBits) return false;
    for (Int key = 0; key < std::ssize(inverse.forward); ++key) {
      store_->add(InverseItem(inverse.forward[key], key, inverse.backward));
      store_->add(InverseItem(inverse.backward[key], key, inverse.forward));
    }
    return true;
  }

  bool take(const Lookup& lookup) {
    const auto [index, result] = std::pair(lookup.index, lookup.result);
    if (!is_narrow(index.var) || !is_narrow(result.var) || index.var == result.var) return false;
    MaskPair pair(*store_, index.var, result.var);
    store_->for_each_value(index, [&](Int key) {
      pair.allow(*store_, key - index.offset, saturate(Wide{lookup.values[key]} - result.offset));
      return true;
    });
    store_->add(std::move(pair));
    return true;
  }

  bool take(const Table& table) {
    if (!std::ranges::all_of(table.items, [&](Var var) { return is_narrow(var); })) return false;
    if (table.items.size() != 2) return take_table<1>(table);
    MaskPair pair(*store_, table.items[0], table.items[1]);
    for (std::size_t at = 0; at < table.rows.size(); at += 2)
      pair.allow(*store_, table.rows[at], table.rows[at + 1]);
    store_->add(std::move(pair));
    return true;
  }

  template <std::size_t kWords>
  bool take_table(const Table& table) {
    if (table.rows.size() <= kWords * kMaskBits * table.items.size()) {
      store_->add(MaskTable<kWords>(*store_, table));
      return true;
    }
    if constexpr (kWords < kMostTableWords) return take_table<2 * kWords>(table);
    return false;
  }

  bool take_equation(const Linear& linear) {
    const LinearSum& sum = linear.sum;
    const auto plain = [&](WeightedVar term) { return term.weight == 1 && store_->keeps_values(term.var); };
    if (linear.relation != Linear::Relation::Equal || linear.condition != kTrueLit || !sum.lits.empty() ||
        sum.vars.size() < 2 || !std::ranges::all_of(sum.vars, plain) ||
        !reach_of(sum, store_->problem()).fits_int(linear.bound)) {
      return false;
    }
    add_distinct_sum(linear);
    if (sum.vars.size() > 3) return false;
    store_->add(ShortSum(sum, static_cast<Int>(linear.bound)));
    return true;
  }

  void add_distinct_sum(const Linear& linear) {
    const std::vector<WeightedVar>& terms = linear.sum.vars;
    const bool negated = terms[0].var.negated();
    const auto holds_all = [&](Membership membership) {
      return std::ranges::all_of(terms, [&](WeightedVar term) {
        const std::vector<Membership>& groups = groups_of_[term.var.index()];
        return term.var.negated() == negated && std::ranges::find(groups, membership) != groups.end();
      });
    };
    if (terms.size() < 3 || std::ssize(terms) > kMaskBits ||
        std::ranges::none_of(groups_of_[terms[0].var.index()], holds_all))
      return;
    std::vector<View> views;
    for (const WeightedVar term : terms) views.push_back({Var::at(term.var.index())});
    std::vector<AlignedItem> items = align_items(*store_, views);
    if (items.empty()) return;
    const Wide base = Wide{store_->base(items[0].variable)} - items[0].shift;
    const Wide total = (negated ? -linear.bound : linear.bound) - base * std::ssize(items);
    auto sets = sets_with_sum(values_among(*store_, items), items.size(), total);
    if (sets) store_->add(DistinctSum(std::move(items), std::move(*sets)));
  }

  [[nodiscard]] bool is_narrow(Var var) const { return store_->is_narrow(var.index()); }

  PackedStore* store_;
  std::vector<const Linear*> linears_;
  std::vector<std::vector<Membership>> groups_of_;
};

}  // namespace

void PackedStore::add_clause(std::span<const Lit> clause) { add(ClausePropagator(clause)); }

void post_problem(PackedStore& store) { Poster(store).post_all(); }

}  // namespace btlang
