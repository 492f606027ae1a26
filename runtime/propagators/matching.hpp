#pragma once

#include <array>
#include <utility>
#include <vector>

#include "runtime/store/store.hpp"

namespace btlang {

// Domain consistency for alldifferent, by bipartite matching (Regin).
// Items that all differ keep only the values that some matching of items to values gives them. All the values
// lie in one mask, and every item keeps its values.
class MatchingPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  MatchingPropagator(std::span<const View> items, Int base)
      : items_(items), base_(base), masks_(items.size()), match_(items.size(), kNone) {
    owner_.fill(kNone);
  }

  void subscribe(Triggers& triggers) const {
    for (const View item : items_) triggers.on_values(item);
  }

  template <Store S>
  bool propagate(S& store) {
    Mask matched = 0;
    for (std::size_t item = 0; item < items_.size(); ++item) {
      masks_[item] = store.mask(items_[item], base_);
      if (match_[item] == kNone) continue;
      if ((masks_[item] & bit(match_[item])) != 0) {
        matched |= bit(match_[item]);
      } else {
        owner_[std::exchange(match_[item], kNone)] = kNone;
      }
    }
    for (unsigned item = 0; item < items_.size(); ++item) {
      Mask tried = 0;
      if (match_[item] != kNone || augment(item, tried, matched)) continue;
      return store.fail([&](auto& why) {
        name_confined(why, item, tried);
        name_owners(why, tried);
      });
    }
    return prune(store, matched);
  }

 private:
  static constexpr unsigned kNone = kMaskBits;

  static Mask bit(unsigned place) { return Mask{1} << place; }

  bool augment(unsigned item, Mask& tried, Mask& matched) {
    const auto take = [&](unsigned value) {
      owner_[match_[item] = value] = item;
      matched |= bit(value);
      return true;
    };
    if (const Mask spare = masks_[item] & ~matched; spare != 0) return take(std::countr_zero(spare));
    const Mask fresh = masks_[item] & ~tried;
    tried |= fresh;
    for (Mask left = fresh; left != 0; left &= left - 1) {
      if (augment(owner_[std::countr_zero(left)], tried, matched)) return take(std::countr_zero(left));
    }
    return false;
  }

  // The values that this one's owner could move to, those that their owners could, and so on.
  [[nodiscard]] Mask closure(unsigned value, Mask matched) const {
    Mask reached = bit(value);
    for (Mask left = reached; left != 0;) {
      const Mask fresh = masks_[owner_[std::countr_zero(left)]] & ~reached;
      reached |= fresh;
      if ((fresh & ~matched) != 0) break;
      left = (left & (left - 1)) | fresh;
    }
    return reached;
  }

  // A closure that has no spare value is used up by its owners.
  template <Store S>
  bool prune(S& store, Mask matched) const {
    for (Mask left = matched; left != 0; left &= left - 1) {
      const auto value = static_cast<unsigned>(std::countr_zero(left));
      if (std::has_single_bit(masks_[owner_[value]])) continue;
      const Mask used_up = closure(value, matched);
      if ((used_up & ~matched) != 0) continue;
      for (std::size_t item = 0; item < items_.size(); ++item) {
        if ((masks_[item] & bit(value)) == 0 || (used_up & bit(match_[item])) != 0) continue;
        if (!store.remove(items_[item], base_ + value, [&](auto& why) { name_owners(why, used_up); }))
          return false;
      }
    }
    return true;
  }

  template <class Why>
  void name_owners(Why& why, Mask values) const {
    for (Mask left = values; left != 0; left &= left - 1)
      name_confined(why, owner_[std::countr_zero(left)], values);
  }

  template <class Why>
  void name_confined(Why& why, unsigned item, Mask values) const {
    const Int first = std::countr_zero(values);
    const Int last = kMaskBits - 1 - std::countl_zero(values);
    why.at_least(items_[item], base_ + first);
    why.at_most(items_[item], base_ + last);
    for (Mask left = bits_between(first, last) & ~values; left != 0; left &= left - 1) {
      why.lacks(items_[item], base_ + std::countr_zero(left));
    }
  }

  std::span<const View> items_;
  Int base_;
  std::vector<Mask> masks_;
  // The matching of the last call, which is only a start for the next.
  std::vector<unsigned> match_;
  std::array<unsigned, kMaskBits> owner_{};
};

}  // namespace btlang
