// Gives each constraint a propagator on masks where there is one, and the shared propagators otherwise.
#include "runtime/propagators/post.hpp"
#include "runtime/store/packed/clauses.hpp"
#include "runtime/store/packed/mask_distinct.hpp"
#include "runtime/store/packed/mask_tables.hpp"
#include "runtime/store/packed/open_terms.hpp"
#include "runtime/store/packed/short_sum.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostSpareValues = 1;
constexpr std::size_t kMostTableWords = 16;

void post_clauses(PackedStore& store, const ClauseList& clauses) {
  std::vector<std::pair<Lit, std::uint32_t>> occurrences;  // In the short clauses.
  for (std::uint32_t at = 0; at < clauses.size(); ++at, poll_stop()) {
    const std::span<const Lit> lits = clauses[at];
    if (lits.size() < 2 || lits.size() > 3 ||
        !std::ranges::all_of(lits, [&](Lit lit) { return store.test_of(lit).narrow; })) {
      store.add(LongClause(lits));
      continue;
    }
    for (const Lit lit : lits) push_polling(occurrences, {lit, at});
  }
  std::ranges::sort(occurrences, {}, polling([](const auto& each) {
                      return std::uint64_t{each.first.code} << 32U | each.second;
                    }));
  for (auto next = occurrences.begin(); next != occurrences.end();) {
    const Lit own = next->first;
    ShortClauses theirs(own);
    for (; next != occurrences.end() && next->first == own; ++next) {
      const std::span<const Lit> lits = clauses[next->second];
      const std::size_t place = std::ranges::find(lits, own) - lits.begin();
      const auto other = [&](std::size_t step) { return lits[(place + step) % lits.size()]; };
      lits.size() == 2 ? theirs.add(store, other(1)) : theirs.add(store, other(1), other(2));
    }
    store.add(std::move(theirs));
  }
}

class Poster {
 public:
  Poster(PackedStore& store, std::span<const AllDifferent* const> left_out)
      : store_(&store), left_out_(left_out) {}

  void post_all() {
    const Problem& problem = store_->problem();
    for (const Primitive& primitive : problem.primitives) {
      poll_stop();
      if (!std::visit([&](const auto& constraint) { return take(constraint); }, primitive))
        post(*store_, primitive);
    }
    std::erase_if(linears_,
                  [&](const Linear* linear) { return take_equation(*linear) || take_long_sum(*linear); });
    post_linears(*store_, linears_);
    for (std::size_t at = 0; at < problem.clauses.size(); ++at, poll_stop())
      store_->add_clause(problem.clauses[at]);
    post_clauses(*store_, store_->take_clauses());
  }

 private:
  // Each returns whether it has dealt with the constraint.
  template <class Constraint>
  static bool take(const Constraint& /*constraint*/) {
    return false;
  }

  bool take(const Linear& linear) {
    linears_.push_back(&linear);
    return true;
  }

  bool take(const AtMostOne& group) {
    if (!group.exactly) return false;
    ExactlyOne propagator(*store_, group.lits);
    store_->set_possible_members(group, propagator.possible());
    store_->add(propagator);
    return true;
  }

  bool take(const AllDifferent& different) {
    if (std::ranges::find(left_out_, &different) != left_out_.end()) return true;
    std::vector<AlignedItem> items = align_items(*store_, different.items);
    if (items.empty()) {
      const std::span<const View> views = different.items;
      for (std::uint32_t taker = 0; taker < views.size(); ++taker) store_->add(ForwardChecking(views, taker));
    } else if (count_bits(values_among(*store_, items)) <= items.size() + kMostSpareValues) {
      store_->add(MaskDistinct<true>(std::move(items)));
    } else {
      store_->add(MaskDistinct<false>(std::move(items)));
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
        sum.vars.size() < 2 || sum.vars.size() > 3 || !std::ranges::all_of(sum.vars, plain) ||
        !reach_of(sum, store_->problem()).fits_int(linear.bound)) {
      return false;
    }
    if (std::ranges::all_of(sum.vars, [&](WeightedVar term) { return is_narrow(term.var); })) {
      store_->add(ShortSum<true>(sum, static_cast<Int>(linear.bound)));
    } else {
      store_->add(ShortSum<false>(sum, static_cast<Int>(linear.bound)));
    }
    return true;
  }

  bool take_long_sum(const Linear& linear) {
    const Problem& problem = store_->problem();
    const auto on_narrow = [&](WeightedLit term) {
      return term.lit.atom() != 0 && is_narrow(problem.atoms[term.lit.atom()].var);
    };
    if (linear.sum.size() < 3 || !std::ranges::all_of(linear.sum.lits, on_narrow) ||
        !reach_of(linear.sum, problem).fits_int(linear.bound)) {
      return false;
    }
    OpenSum::post(*store_, linear);
    return true;
  }

  [[nodiscard]] bool is_narrow(Var var) const { return store_->is_narrow(var.index()); }

  PackedStore* store_;
  std::span<const AllDifferent* const> left_out_;
  std::vector<const Linear*> linears_;
};

}  // namespace

void post_problem(PackedStore& store, std::span<const AllDifferent* const> left_out) {
  Poster(store, left_out).post_all();
}

}  // namespace btlang
