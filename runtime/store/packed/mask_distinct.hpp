// Alldifferent on narrow variables.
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

}  // namespace btlang
