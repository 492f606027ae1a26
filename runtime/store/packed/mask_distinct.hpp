// Propagators that keep narrow variables apart.
#pragma once

#include <vector>

#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// A narrow variable whose mask, shifted up, lines up with those of others.
struct AlignedItem {
  std::uint32_t variable;
  std::uint32_t shift;
};

// Empty unless all the items are narrow and their masks fit one together.
inline std::vector<AlignedItem> align_items(const Domains& domains, std::span<const View> items) {
  Int base = kMaxMagnitude;
  for (const View item : items) base = std::min(base, domains.base(item.var.index()) + item.offset);
  std::vector<AlignedItem> aligned;
  for (const View item : items) {
    const std::uint32_t variable = item.var.index();
    if (!domains.is_narrow(variable) || Wide{domains.max(item)} - base >= kMaskBits) return {};
    aligned.push_back({variable, static_cast<std::uint32_t>(domains.base(variable) + item.offset - base)});
  }
  return aligned;
}

inline Mask values_among(const Domains& domains, std::span<const AlignedItem> items) {
  Mask values = 0;
  for (const auto [variable, shift] : items) values |= domains.bits(variable) << shift;
  return values;
}

// AllDifferent in two passes: a fixed item's value leaves the others. With kTight, for items that have few
// values to spare, it also counts the values, and once all are needed gives each its last place.
template <bool kTight>
class MaskDistinct {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  explicit MaskDistinct(std::vector<AlignedItem> items) : items_(std::move(items)) {}

  void subscribe(Triggers& triggers) const {
    for (const AlignedItem item : items_) {
      (kTight ? triggers.loses_value : triggers.becomes_fixed).push_back(Var::at(item.variable));
    }
  }
  [[nodiscard]] std::size_t size() const { return items_.size(); }

  [[gnu::flatten]] bool propagate(PackedStore& store) const {
    Mask taken = 0;
    Mask clash = 0;
    Mask in_open = 0;
    Mask twice_open = 0;
    for (const auto [variable, shift] : items_) {
      const Mask values = store.bits(variable) << shift;
      const Mask fixed = values & all_bits_if(at_most_one_bit(values));
      clash |= taken & fixed;
      taken |= fixed;
      twice_open |= in_open & (values ^ fixed);
      in_open |= values ^ fixed;
    }
    if (clash != 0) return false;
    Mask last_places = 0;
    if constexpr (kTight) {
      const unsigned present = count_bits(taken | in_open);
      if (present < items_.size()) return false;
      last_places = in_open & ~twice_open & ~taken & all_bits_if(present == items_.size());
    }
    if (((taken & in_open) | last_places) == 0) return true;
    for (std::size_t first = 0; first < items_.size(); first += kMaskBits) {
      if (!prune(store, std::span(items_).subspan(first), taken, last_places)) return false;
    }
    return true;
  }

 private:
  // Finding the items to change before changing any saves a mispredicted branch on each.
  static bool prune(PackedStore& store, std::span<const AlignedItem> items, Mask taken, Mask last_places) {
    Mask hit = 0;
    for (std::size_t at = std::min<std::size_t>(items.size(), kMaskBits); at-- > 0;) {
      const Mask values = store.bits(items[at].variable) << items[at].shift;
      hit = 2 * hit + (static_cast<Mask>(!at_most_one_bit(values)) &
                       static_cast<Mask>((values & (taken | last_places)) != 0));
    }
    for (; hit != 0; hit &= hit - 1) {
      const auto [variable, shift] = items[lowest_bit(hit)];
      const Mask needed = (store.bits(variable) << shift) & last_places;
      if (!at_most_one_bit(needed) || !store.keep_bits(variable, (needed != 0 ? needed : ~taken) >> shift))
        return false;
    }
    return true;
  }

  std::vector<AlignedItem> items_;
};

// Each of the needed values of an AllDifferent over broad variables has a place, and takes its last one.
class NeededPlaces {
 public:
  static constexpr Cost kCost = Cost::Linear;

  explicit NeededPlaces(const AllDifferent& different) : items_(different.items) {
    std::vector<Int> values = different.needed_values;
    std::ranges::sort(values);
    for (const Int value : values) {
      if (windows_.empty() || Wide{value} - windows_.back().base >= kMaskBits) windows_.push_back({value, 0});
      windows_.back().needed |= bit_at(static_cast<std::uint64_t>(value - windows_.back().base));
    }
  }

  void subscribe(Triggers& triggers) const {
    for (const View item : items_) triggers.on_values(item);
  }
  [[nodiscard]] std::size_t size() const { return items_.size() * windows_.size(); }

  [[gnu::flatten]] bool propagate(PackedStore& store) const {
    for (const auto [base, needed] : windows_) {
      Mask once = 0;
      Mask settled = 0;
      for (const View item : items_) {
        const Mask values = store.mask(item, base);
        settled |= store.fixed(item) ? values : once & values;
        once |= values;
      }
      if ((needed & ~once) != 0) return false;
      if ((needed & ~settled) == 0) continue;
      for (const View item : items_) {
        const Mask last_places = store.mask(item, base) & needed & ~settled;
        if (last_places == 0) continue;
        const Int value = base + lowest_bit(last_places) - item.offset;
        if (!store.keep({item.var.index(), value, value})) return false;
      }
    }
    return true;
  }

 private:
  struct Window {
    Int base;
    Mask needed;
  };

  std::span<const View> items_;
  std::vector<Window> windows_;
};

// One item of an Inverse over narrow variables: tells the other side which of them may point back at it.
class InverseItem {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  InverseItem(View item, Int key, std::span<const View> others) : item_(item), key_(key), others_(others) {}

  void subscribe(Triggers& triggers) const { triggers.on_values(item_); }
  [[nodiscard]] std::size_t size() const { return others_.size(); }

  [[gnu::flatten]] bool propagate(PackedStore& store) const {
    const Mask values = store.mask(item_, 0);
    for (Mask gone = ~values & bits_between(0, std::ssize(others_) - 1); gone != 0; gone &= gone - 1) {
      if (!store.remove(others_[lowest_bit(gone)], key_, LazyReason{})) return false;
    }
    if (!at_most_one_bit(values)) return true;
    const View other = others_[lowest_bit(values)];
    return store.keep({other.var.index(), key_ - other.offset, key_ - other.offset});
  }

 private:
  View item_;
  Int key_;
  std::span<const View> others_;
};

}  // namespace btlang
