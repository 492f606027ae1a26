// Propagators that remember in the block which of their terms are still open, and look only at those. Each
// tells the store the work that this takes.
#pragma once

#include <vector>

#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// A Linear that cannot overflow, and has its literals on narrow variables.
class OpenSum {
 public:
  static constexpr Cost kCost = Cost::Linear;

  OpenSum(PackedStore& store, const Linear& linear);

  void subscribe(Triggers& triggers) const;
  [[nodiscard]] static std::size_t size() { return 4; }
  bool propagate(PackedStore& store) const;

  // Posts it in parts if it is long.
  static void post(PackedStore& store, const Linear& linear);

 private:
  class Part;
  class Whole;

  // Of some open terms.
  struct Totals {
    Int least = 0;
    Int width = 0;
    Int widest = 0;
  };

  struct Reach {
    Int least = 0;
    Int width = 0;
  };

  [[nodiscard]] std::size_t words() const { return masks_for(vars_.size() + lits_.size()); }
  void subscribe_to_terms(Triggers& triggers, std::size_t first, std::size_t end) const;
  // Adds up the open terms of one word, and moves those that have closed to `rest_`.
  void add_word(PackedStore& store, std::size_t word, Totals& totals) const;
  template <class WidestIn>
  bool narrow(PackedStore& store, Totals totals, const WidestIn& widest_in) const;
  [[nodiscard]] Reach reach_of(const Domains& domains, std::size_t term) const;
  [[nodiscard]] bool is_divisible(const Domains& domains, Int to_add) const;
  bool avoid_in_last_term(PackedStore& store, Int to_add) const;
  bool narrow_term(PackedStore& store, std::size_t term, Int to_add, Int to_spare) const;

  // The terms are these, and then the literals.
  std::vector<WeightedVar> vars_;
  std::vector<WeightedLit> lits_;

  Lit condition_;
  Linear::Relation relation_;
  bool may_creep_;
  std::size_t rest_;  // In the block: the bound less the closed terms.
  std::size_t open_;  // In the block: a bit for each term.
};

// Exactly one of some literals holds.
class ExactlyOne {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  ExactlyOne(PackedStore& store, std::span<const Lit> lits)
      : lits_(lits), possible_(store.add_bits(lits.size())) {}

  void subscribe(Triggers& triggers) const;
  [[nodiscard]] static std::size_t size() { return 4; }
  bool propagate(PackedStore& store) const;

  // In the block: a bit for each literal that is not false, whenever the store is Stable.
  [[nodiscard]] std::size_t possible() const { return possible_; }

 private:
  bool settle(PackedStore& store, std::size_t taker) const;

  std::span<const Lit> lits_;
  std::size_t possible_;
};

}  // namespace btlang
