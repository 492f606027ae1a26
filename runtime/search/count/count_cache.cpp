#include "runtime/search/count/count_cache.hpp"

#include <algorithm>
#include <utility>

namespace btlang {

const CountCache::Entry* CountCache::find(std::string_view key) const {
  const std::size_t hash = std::hash<std::string_view>()(key);
  const Entry* entry = young_->find(key, hash);
  return entry != nullptr || !old_ ? entry : old_->find(key, hash);
}

void CountCache::insert(std::string_view key, const mpz_class& count, double leaves) {
  if (young_->bytes() > most_bytes_ / 2) old_ = std::exchange(young_, std::make_unique<Generation>());
  young_->insert(key, count, leaves);
}

const CountCache::Entry* CountCache::Generation::find(std::string_view key, std::size_t hash) const {
  for (std::size_t at = hash;; ++at) {
    const Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.entry == nullptr || (slot.hash == hash && slot.entry->key() == key)) return slot.entry;
  }
}

void CountCache::Generation::insert(std::string_view key, const mpz_class& count, double leaves) {
  const std::size_t limb_count = mpz_size(count.get_mpz_t());
  const std::size_t size = sizeof(Entry) + limb_count * sizeof(mp_limb_t) + key.size();
  auto* entry = new (memory_.allocate(size, alignof(Entry)))
      Entry{leaves, static_cast<std::uint32_t>(limb_count), static_cast<std::uint32_t>(key.size())};
  mp_limb_t* after_limbs =
      std::copy_n(mpz_limbs_read(count.get_mpz_t()), limb_count, reinterpret_cast<mp_limb_t*>(entry + 1));
  std::ranges::copy(key, reinterpret_cast<char*>(after_limbs));
  entry_bytes_ += size + alignof(Entry);
  if (2 * ++size_ > slots_.size()) {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.entry != nullptr) place(slot);
    }
  }
  place({std::hash<std::string_view>()(key), entry});
}

void CountCache::Generation::place(Slot slot) {
  std::size_t at = slot.hash & (slots_.size() - 1);
  while (slots_[at].entry != nullptr) at = (at + 1) & (slots_.size() - 1);
  slots_[at] = slot;
}

// With room for both parts to grow once more.
std::size_t CountCache::Generation::bytes() const {
  return entry_bytes_ * 3 / 2 + 2 * slots_.size() * sizeof(Slot);
}

}  // namespace btlang
