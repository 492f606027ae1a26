#pragma once

#include <array>
#include <vector>

#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// The clauses of two or three literals on narrow variables that one literal is in. Being together, they cost
// one call when it turns false, and few branches.
class ShortClauses {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  explicit ShortClauses(Lit lit) : lit_(lit) {}

  void add(const Domains& domains, Lit other) { implied_.push_back(domains.test_of(other)); }
  void add(const Domains& domains, Lit first, Lit second) {
    pairs_.push_back({domains.test_of(first), domains.test_of(second)});
  }

  void subscribe(Triggers& triggers) const { triggers.on_true(~lit_); }
  [[nodiscard]] std::size_t size() const { return 1 + implied_.size() + pairs_.size(); }

  bool propagate(PackedStore& store) const {
    if (!store.is_false(lit_)) return true;
    for (const LitTest lit : implied_) {
      if (!store.keep_bits(lit.variable, ~lit.falsifiers)) return false;
    }
    for (const auto& [first, second] : pairs_) {
      const Mask firsts = store.bits(first.variable);
      const Mask seconds = store.bits(second.variable);
      const Mask least_doubt = std::min(firsts & first.falsifiers, seconds & second.falsifiers);
      const Mask least_hope = std::min(firsts & ~first.falsifiers, seconds & ~second.falsifiers);
      if ((least_doubt & all_bits_if(least_hope == 0)) == 0) continue;
      const LitTest last = (firsts & ~first.falsifiers) == 0 ? second : first;
      if (!store.keep_bits(last.variable, ~last.falsifiers)) return false;
    }
    return true;
  }

 private:
  Lit lit_;
  std::vector<LitTest> implied_;
  std::vector<std::array<LitTest, 2>> pairs_;
};

class LongClause {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  explicit LongClause(std::span<const Lit> lits) : lits_(lits.begin(), lits.end()) {}

  void subscribe(Triggers& triggers) const {
    for (const Lit lit : lits_) triggers.on_true(~lit);
  }
  [[nodiscard]] std::size_t size() const { return 4 + lits_.size() / 16; }

  // The literals that are not false move to the front, where the next call is likely to find them again.
  bool propagate(PackedStore& store) {
    const auto possible = [&](Lit lit) { return !store.is_false(lit); };
    const auto first = std::ranges::find_if(lits_, possible);
    if (first == lits_.end()) return false;
    std::swap(lits_[0], *first);
    if (store.is_true(lits_[0])) return store.retire_if(true);
    const auto second = std::find_if(first + 1, lits_.end(), possible);
    if (second == lits_.end()) return store.set(lits_[0], LazyReason{});
    std::swap(lits_[1], *second);
    return store.retire_if(store.is_true(lits_[1]));
  }

 private:
  std::vector<Lit> lits_;
};

}  // namespace btlang
