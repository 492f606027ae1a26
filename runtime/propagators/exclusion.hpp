// Forward checking for alldifferent and at-most-one.
#pragma once

#include <span>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Once one of the items is fixed, the others lose its value.
template <class Items>
class ForwardChecking {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  ForwardChecking(Items items, std::uint32_t taker) : items_(std::move(items)), taker_(taker) {}

  void subscribe(Triggers& triggers) const { triggers.on_fixed(items_[taker_]); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }

  template <Store S>
  bool propagate(S& store) const {
    if (!store.fixed(items_[taker_])) return true;
    const Int value = store.min(items_[taker_]);
    for (std::uint32_t other = 0; other < items_.size(); ++other) {
      if (other != taker_ && !store.remove(items_[other], value, LazyReason{})) return false;
    }
    return true;
  }

  template <class Why>
  void explain(Why& why, std::uint32_t /*hint*/, Int /*needed*/) const {
    why.value_of(items_[taker_]);
  }

 private:
  Items items_;
  std::uint32_t taker_;
};

class AtMostOnePropagator {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  explicit AtMostOnePropagator(std::span<const Lit> lits) : lits_(lits) {}

  void subscribe(Triggers& triggers) const { triggers.becomes_true.assign(lits_.begin(), lits_.end()); }

  template <Store S>
  bool propagate(S& store) const {
    const auto taker = std::ranges::find_if(lits_, [&](Lit lit) { return store.is_true(lit); });
    if (taker == lits_.end()) return true;
    for (auto other = lits_.begin(); other != lits_.end(); ++other) {
      if (other != taker && !store.set(~*other, *taker)) return false;
    }
    return true;
  }

 private:
  std::span<const Lit> lits_;
};

}  // namespace btlang
