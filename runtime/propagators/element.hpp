#pragma once

#include "runtime/propagators/pruning.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

class ElementPropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  explicit ElementPropagator(const Element& element)
      : index_(element.index), result_(element.result), items_(element.items) {}

  void subscribe(Triggers& triggers) const {
    triggers.on_values(index_);
    triggers.on_values(result_);
    for (const View item : items_) triggers.on_values(item);
  }

  template <Store S>
  bool propagate(S& store) const {
    if (!store.fixed(index_) &&
        !check_each_value(store, index_, [&](Int key) { return check_key(store, key); })) {
      return false;
    }
    if (store.fixed(index_)) {
      const View item = items_[store.min(index_)];
      return follow(store, item, result_) && follow(store, result_, item);
    }
    return raise_result(store, false) && raise_result(store, true) && drop_unreached(store);
  }

 private:
  template <Store S>
  static bool fits_mask(const S& store, View view) {
    return store.keeps_values(view.var) && Wide{store.max(view)} - store.min(view) < kMaskBits;
  }

  template <Store S>
  bool check_key(S& store, Int key) const {
    const View item = items_[key];
    for (const auto& [low, high] : {std::pair(item, result_), std::pair(result_, item)}) {
      if (const Int bound = store.min(high); store.max(low) < bound) {
        return store.remove(index_, key, [&, low = low, high = high](auto& why) {
          why.at_most(low, bound - 1);
          why.at_least(high, bound);
        });
      }
    }
    for (const auto& [known, other] : {std::pair(item, result_), std::pair(result_, item)}) {
      if (!store.fixed(known)) continue;
      const Int value = store.min(known);
      return store.contains(other, value) ||
             store.remove(index_, key, [&, known = known, other = other](auto& why) {
               why.value_of(known);
               why.lacks(other, value);
             });
    }
    const Int base = store.min(result_);
    if (!fits_mask(store, result_) || (store.mask(result_, base) & store.mask(item, base)) != 0) return true;
    return store.remove(index_, key, [&](auto& why) {
      why.domain_of(item);
      why.domain_of(result_);
    });
  }

  // With the index fixed, `follower` keeps only what `leader` has.
  template <Store S>
  bool follow(S& store, View follower, View leader) const {
    for (const auto& [raised, floor] : {std::pair(follower, leader), std::pair(-follower, -leader)}) {
      const auto same = [&, floor = floor](auto& why) {
        why.value_of(index_);
        why.min_of(floor);
      };
      if (!store.set_min(raised, store.min(floor), same)) return false;
    }
    if (!store.keeps_values(follower.var) || !store.keeps_values(leader.var)) return true;
    const auto reason_for = [&](Int value) {
      return [&, value](auto& why) {
        why.value_of(index_);
        why.lacks(leader, value);
      };
    };
    for (Int base = store.min(follower);; base += kMaskBits) {
      if (!store.remove_all(follower, base, ~store.mask(leader, base), reason_for)) return false;
      if (Wide{base} + kMaskBits > store.max(follower)) return true;
    }
  }

  template <Store S>
  bool raise_result(S& store, bool mirrored) const {
    const auto side = [&](View view) { return mirrored ? -view : view; };
    const Int known = store.min(side(result_));
    Int least = kMaxMagnitude;
    const bool rises = store.for_each_value(index_, [&](Int key) {
      least = std::min(least, store.min(side(items_[key])));
      return least > known;
    });
    return !rises || store.set_min(side(result_), least, [&](auto& why) {
      for (Int key = 0; key < std::ssize(items_); ++key) {
        if (store.contains(index_, key)) {
          why.at_least(side(items_[key]), least);
        } else if (why.root_min(side(items_[key])) < least) {
          why.lacks(index_, key);
        }
      }
    });
  }

  template <Store S>
  bool drop_unreached(S& store) const {
    if (!fits_mask(store, result_)) return true;
    const Int base = store.min(result_);
    Mask unreached = store.mask(result_, base);
    store.for_each_value(index_, [&](Int key) { return (unreached &= ~store.mask(items_[key], base)) != 0; });
    return store.remove_all(result_, base, unreached, [&](Int value) {
      return [&, value](auto& why) {
        for (Int key = 0; key < std::ssize(items_); ++key) {
          if (store.contains(items_[key], value)) {
            why.lacks(index_, key);
          } else {
            why.lacks(items_[key], value);
          }
        }
      };
    });
  }

  View index_;
  View result_;
  std::span<const View> items_;
};

}  // namespace btlang
