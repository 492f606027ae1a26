#pragma once

#include <algorithm>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Keeps the keys whose values the result can take, and the values that a key leads to. A reason for a bound
// names only the keys whose values it passes.
class LookupPropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  LookupPropagator(const Lookup& lookup, const Problem& problem)
      : index_(lookup.index), result_(lookup.result), values_(lookup.values) {
    const Domain& keys = problem.variables[index_.var.index()].domain;
    const Domain& results = problem.variables[result_.var.index()].domain;
    for (Int key = 0; key < std::ssize(values_); ++key) {
      const bool possible = results.contains(saturate(Wide{values_[key]} - result_.offset));
      if (!possible) values_[key] = kNever;
      if (possible && keys.contains(key - index_.offset)) rising_.push_back({values_[key], key});
    }
    std::ranges::stable_sort(rising_, {}, &Entry::value);
  }

  void subscribe(Triggers& triggers) const {
    triggers.on_values(index_);
    triggers.on_values(result_);
  }
  [[nodiscard]] std::size_t size() const { return std::min<std::size_t>(rising_.size() / 2, 1000); }

  template <Store S>
  bool propagate(S& store) const {
    Reach reach{store.min(result_)};
    if (!(store.keeps_values(index_.var) ? check_every_key(store, reach) : check_end_keys(store, reach)))
      return false;
    if (store.fixed(index_)) {
      const Int value = values_[store.min(index_)];
      const auto chosen = [&](auto& why) { why.value_of(index_); };
      return value == kNever ? store.fail(chosen)
                             : store.set_min(result_, value, chosen) && store.set_max(result_, value, chosen);
    }
    return confine_result(store, reach.hull) && drop_unreached(store, reach);
  }

 private:
  static constexpr Int kNever = kMaxMagnitude + 1;  // In place of a value that the result never had.

  struct Entry {
    Int value;
    Int key;
  };

  // The values of the keys that are left.
  struct Reach {
    Int base;
    Interval hull{kNever, -kNever};
    Mask near = ~Mask{0};  // Those from `base` on, where they are known.
  };

  [[nodiscard]] auto lacks_value_of(Int key) const {
    return [this, key](auto& why) {
      if (values_[key] != kNever) why.lacks(result_, values_[key]);
    };
  }

  template <Store S>
  bool check_every_key(S& store, Reach& reach) const {
    const Interval bounds{reach.base, store.max(result_)};
    const bool by_value = store.keeps_values(result_.var);
    const Mask present = by_value ? store.mask(result_, reach.base) : ~Mask{0};
    reach.near = 0;
    for (Int base = store.min(index_), last = store.max(index_); base <= last; base += kMaskBits) {
      Mask unwanted = 0;
      for (Mask left = store.mask(index_, base); left != 0; left &= left - 1) {
        const Int value = values_[base + std::countr_zero(left)];
        const std::uint64_t place =
            static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(reach.base);
        const Mask bit = place < kMaskBits ? Mask{1} << place : 0;
        if (bounds.contains(value) &&
            (bit != 0 ? (present & bit) != 0 : !by_value || store.contains(result_, value))) {
          reach.hull = {std::min(reach.hull.min, value), std::max(reach.hull.max, value)};
          reach.near |= bit;
        } else {
          unwanted |= left & -left;
        }
      }
      if (unwanted != 0 &&
          !store.remove_all(index_, base, unwanted, [&](Int key) { return lacks_value_of(key); }))
        return false;
    }
    return true;
  }

  // An index that keeps only its bounds loses keys from its ends alone.
  template <Store S>
  bool check_end_keys(S& store, Reach& reach) const {
    for (const bool from_top : {false, true}) {
      const auto end_key = [&] { return from_top ? store.max(index_) : store.min(index_); };
      while (!store.contains(result_, values_[end_key()])) {
        if (!store.remove(index_, end_key(), lacks_value_of(end_key()))) return false;
      }
    }
    const auto entries = between(store.min(result_), store.max(result_));
    const auto is_present = [&](Entry entry) { return store.contains(index_, entry.key); };
    const auto first = std::ranges::find_if(entries, is_present);
    if (first != entries.end())
      reach.hull = {first->value, std::find_if(entries.rbegin(), entries.rend(), is_present)->value};
    return true;
  }

  [[nodiscard]] std::span<const Entry> between(Int min, Int max) const {
    const auto first = std::ranges::lower_bound(rising_, min, {}, &Entry::value);
    return {first, std::ranges::upper_bound(first, rising_.end(), max, {}, &Entry::value)};
  }

  template <class Why>
  void name_keys(Why& why, Int min, Int max) const {
    for (const Entry entry : between(min, max)) why.lacks(index_, entry.key);
  }

  template <Store S>
  bool confine_result(S& store, Interval hull) const {
    const auto below = [&](auto& why) {
      why.min_of(result_);
      name_keys(why, why.min(result_), hull.min - 1);
    };
    const auto above = [&](auto& why) {
      why.max_of(result_);
      name_keys(why, hull.max + 1, why.max(result_));
    };
    return store.set_min(result_, hull.min, below) && store.set_max(result_, hull.max, above);
  }

  template <Store S>
  bool drop_unreached(S& store, const Reach& reach) const {
    if (!store.keeps_values(result_.var)) return true;
    const auto all_gone = [&](Int value) {
      return [this, value](auto& why) { this->name_keys(why, value, value); };
    };
    if (!store.remove_all(result_, reach.base, ~reach.near, all_gone)) return false;
    if (Wide{store.max(result_)} - reach.base < kMaskBits) return true;
    const auto farther = between(reach.base + kMaskBits, store.max(result_));
    for (auto entry = farther.begin(); entry != farther.end();) {
      const Int value = entry->value;
      bool reached = !store.contains(result_, value);
      for (; entry != farther.end() && entry->value == value; ++entry)
        reached = reached || store.contains(index_, entry->key);
      if (!reached && !store.remove(result_, value, all_gone(value))) return false;
    }
    return true;
  }

  View index_;
  View result_;
  std::vector<Int> values_;
  std::vector<Entry> rising_;
};

}  // namespace btlang
