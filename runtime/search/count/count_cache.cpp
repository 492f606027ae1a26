#include "runtime/search/count/count_cache.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace btlang {
namespace {

constexpr std::size_t kMostParts = 64;
constexpr std::size_t kLeastBytesPerPart = 1 << 20;

}  // namespace

CountCache::CountCache(std::size_t most_bytes, bool is_shared)
    : is_shared_(is_shared),
      parts_(is_shared
                 ? std::bit_floor(std::clamp<std::size_t>(most_bytes / kLeastBytesPerPart, 1, kMostParts))
                 : 1),
      most_bytes_(most_bytes / parts_.size()) {}

bool CountCache::multiply_by(std::string_view key, Amount& product) {
  const std::size_t hash = std::hash<std::string_view>()(key);
  Part& part = part_for(hash);
  tbb::spin_mutex::scoped_lock lock;
  if (is_shared_) lock.acquire(part.mutex);
  const Entry* entry = part.young->find(key, hash);
  if (entry == nullptr && part.old) entry = part.old->find(key, hash);
  if (entry == nullptr) return false;
  mpz_t known;
  mpz_mul(product.count.get_mpz_t(), product.count.get_mpz_t(),
          mpz_roinit_n(known, entry->limbs(), entry->limb_count));
  product.leaves *= entry->leaves;
  return true;
}

void CountCache::insert(std::string_view key, const Amount& amount) {
  const std::size_t hash = std::hash<std::string_view>()(key);
  Part& part = part_for(hash);
  tbb::spin_mutex::scoped_lock lock;
  if (is_shared_) lock.acquire(part.mutex);
  if (part.young->bytes() > most_bytes_ / 2)
    part.old = std::exchange(part.young, std::make_unique<Generation>());
  part.young->insert(key, hash, amount);
}

const CountCache::Entry* CountCache::Generation::find(std::string_view key, std::size_t hash) const {
  for (std::size_t at = hash;; ++at) {
    const Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.entry == nullptr || (slot.hash == hash && slot.entry->key() == key)) return slot.entry;
  }
}

void CountCache::Generation::insert(std::string_view key, std::size_t hash, const Amount& amount) {
  const auto& [count, leaves] = amount;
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
  place({hash, entry});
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
