#include "runtime/paths/core/state_table.hpp"

namespace btlang::paths {
namespace {

constexpr std::size_t kFewestSlots = 1024;
constexpr std::size_t kMostStates = std::size_t{3} << 30U;
constexpr std::size_t kMostSparseSlots = std::size_t{1} << 20U;  // Up to here, time matters more than room.
constexpr std::size_t kRehashBatch = 128;

std::size_t capacity(std::size_t slots) { return slots <= kMostSparseSlots ? slots / 2 : slots / 4 * 3; }

}  // namespace

Word* StateTable::room_for(std::size_t count) {
  if (size_ + count > kMostStates) throw std::bad_alloc();
  return states_.room_for(count * words_);
}

void StateTable::take_in(std::size_t count) {
  size_ += static_cast<StateId>(count);
  states_.resize(size_ * words_);
}

void StateTable::clear() {
  size_ = 0;
  states_.clear();
  std::ranges::fill(slots_, 0);
}

void StateTable::prefetch(const Word* states, std::size_t count) {
  hashes_.resize(count);
  for (std::size_t at = 0; at < count; ++at) {
    hashes_[at] = hash_state(states + at * words_, words_);
    __builtin_prefetch(&slots_[hashes_[at] >> hash_shift_]);
  }
}

void StateTable::make_index_for(std::size_t count) {
  if (size_ + count < capacity(slots_.size())) return;
  std::size_t slots = std::max(kFewestSlots, slots_.size());
  while (size_ + count >= capacity(slots)) slots *= slots < kMostSparseSlots ? 4 : 2;
  slots_.release();
  slots_.resize(slots);
  hash_shift_ = kWordBits - static_cast<unsigned>(std::countr_zero(slots));
  const auto id_bits = static_cast<Slot>(slots - 1);
  for (StateId id = 0; id < size_;) {
    throw_if_raised(stop_);
    prefetch(state(id), std::min<std::size_t>(kRehashBatch, size_ - id));
    for (const Word hash : hashes_) {
      std::size_t slot = hash >> hash_shift_;
      while (slots_[slot] != 0) slot = (slot + 1) & id_bits;
      slots_[slot] = (static_cast<Slot>(hash) & ~id_bits) | ++id;
    }
  }
}

template <bool kOneWord, bool kAdds>
void StateTable::probe(const Word* states) {
  const std::size_t words = kOneWord ? 1 : words_;
  const auto id_bits = static_cast<Slot>(slots_.size() - 1);
  const unsigned shift = hash_shift_;
  Slot* const slots = slots_.data();
  Word* const known = states_.data();
  StateId size = size_;
  ids_.resize(hashes_.size());
  StateId* id = ids_.data();
  for (const Word hash : hashes_) {
    const Slot tag = static_cast<Slot>(hash) & ~id_bits;
    std::size_t slot = hash >> shift;
    while (slots[slot] != 0 && ((slots[slot] & ~id_bits) != tag ||
                                !same_state(known + ((slots[slot] & id_bits) - 1) * words, states, words))) {
      slot = (slot + 1) & id_bits;
    }
    if (kAdds && slots[slot] == 0) {
      for (std::size_t word = 0; word < words; ++word) known[size * words + word] = states[word];
      slots[slot] = tag | ++size;
    }
    *id++ = (slots[slot] & id_bits) - 1;
    states += words;
  }
  take_in(size - size_);
}

std::span<const StateId> StateTable::intern(const Word* states, std::size_t count) {
  room_for(count);
  make_index_for(count);
  prefetch(states, count);
  words_ == 1 ? probe<true, true>(states) : probe<false, true>(states);
  return ids_;
}

std::span<const StateId> StateTable::find(const Word* states, std::size_t count) {
  make_index_for(0);
  prefetch(states, count);
  probe<false, false>(states);
  return ids_;
}

}  // namespace btlang::paths
