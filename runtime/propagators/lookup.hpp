#pragma once

#include <algorithm>
#include <vector>

#include "runtime/propagators/pruning.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

// Walks the keys in the order of their values, so that each reason names only the keys just passed.
class LookupPropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  LookupPropagator(const Lookup& lookup, const Problem& problem) : lookup_(&lookup) {
    const Domain& keys = problem.variables[lookup.index.var.index()].domain;
    for (Int key = 0; key < std::ssize(lookup.values); ++key) {
      if (keys.contains(key - lookup.index.offset)) rising_.push_back({lookup.values[key], key});
    }
    std::ranges::stable_sort(rising_, {}, &Entry::value);
    for (const Entry entry : rising_) falling_.push_back({-entry.value, entry.key});
    std::ranges::reverse(falling_);
  }

  void subscribe(Triggers& triggers) const {
    triggers.on_values(lookup_->index);
    triggers.on_values(lookup_->result);
  }
  [[nodiscard]] std::size_t size() const { return rising_.size(); }

  template <Store S>
  bool propagate(S& store) const {
    const View index = lookup_->index;
    const View result = lookup_->result;
    const bool keys_hold = check_each_value(store, index, [&](Int key) {
      const Int value = lookup_->values[key];
      return store.contains(result, value) ||
             store.remove(index, key, [&](auto& why) { why.lacks(result, value); });
    });
    if (!keys_hold) return false;
    if (store.fixed(index)) {
      const Int value = lookup_->values[store.min(index)];
      const auto chosen = [&](auto& why) { why.value_of(index); };
      return store.set_min(result, value, chosen) && store.set_max(result, value, chosen);
    }
    return raise_result(store, result, rising_) && raise_result(store, -result, falling_) &&
           (!store.keeps_values(result.var) || drop_unreached(store));
  }

 private:
  struct Entry {
    Int value;
    Int key;
  };

  template <Store S>
  bool raise_result(S& store, View result, const std::vector<Entry>& entries) const {
    const auto first = std::ranges::lower_bound(entries, store.min(result), {}, &Entry::value);
    const auto present = std::find_if(first, entries.end(),
                                      [&](Entry entry) { return store.contains(lookup_->index, entry.key); });
    const auto passed = [&](auto& why) {
      why.min_of(result);
      for (auto entry = first; entry != present; ++entry) why.lacks(lookup_->index, entry->key);
    };
    return present == entries.end() ? store.fail(passed) : store.set_min(result, present->value, passed);
  }

  template <Store S>
  bool drop_unreached(S& store) const {
    for (auto first = rising_.begin(); first != rising_.end();) {
      auto end = first;
      bool reached = !store.contains(lookup_->result, first->value);
      for (; end != rising_.end() && end->value == first->value; ++end) {
        reached = reached || store.contains(lookup_->index, end->key);
      }
      const auto all_gone = [&](auto& why) {
        for (auto entry = first; entry != end; ++entry) why.lacks(lookup_->index, entry->key);
      };
      if (!reached && !store.remove(lookup_->result, first->value, all_gone)) return false;
      first = end;
    }
    return true;
  }

  const Lookup* lookup_;
  std::vector<Entry> rising_;
  std::vector<Entry> falling_;  // With the values negated.
};

}  // namespace btlang
