#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "lang/value/value.hpp"

namespace btlang {

// Up to here, looking at each item is as quick as hashing.
inline constexpr std::size_t kLongestScannedList = 8;

// Finds the constants of a list, a Value or a vector, by their hashes.
class ItemIndex {
 public:
  ItemIndex() = default;
  template <class List>
  explicit ItemIndex(const List& list) : slots_(std::bit_ceil((3 * list.size() / 2) + 1)) {
    for (std::size_t position = 0; position < list.size(); ++position) add(list, list.at(position), position);
  }

  [[nodiscard]] bool empty() const { return slots_.empty(); }

  template <class List>
  [[nodiscard]] std::optional<std::size_t> find(const List& list, const Value& item) const {
    const std::uint32_t position = slots_[slot_for(list, item, hash_of(item))].position;
    return position == kFree ? std::nullopt : std::optional<std::size_t>(position);
  }

  // The item's first position, which is `position` if it is new.
  template <class List>
  std::size_t add(const List& list, const Value& item, std::size_t position) {
    poll_stop_at(position);
    const std::uint32_t hash = hash_of(item);
    Slot& slot = slots_[slot_for(list, item, hash)];
    if (slot.position != kFree) return slot.position;
    slot = {static_cast<std::uint32_t>(position), hash};
    if (3 * ++used_ > 2 * slots_.size()) grow();
    return position;
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;

  struct Slot {
    std::uint32_t position = kFree;
    std::uint32_t hash = 0;
  };

  static std::uint32_t hash_of(const Value& item) { return static_cast<std::uint32_t>(item.hash()); }

  template <class List>
  [[nodiscard]] std::size_t slot_for(const List& list, const Value& item, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
      const Slot slot = slots_[at];
      if (slot.position == kFree || (slot.hash == hash && list.at(slot.position) == item)) return at;
    }
  }

  void grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.position == kFree) continue;
      std::size_t at = slot.hash;
      while (slots_[at &= slots_.size() - 1].position != kFree) ++at;
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace btlang
