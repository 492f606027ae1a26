#pragma once

#include <gmpxx.h>
#include <tbb/spin_mutex.h>

#include <memory>
#include <memory_resource>
#include <string_view>
#include <vector>

namespace btlang {

// A number of solutions, and about how many leaves a search without a cache would have met on its way to
// them.
struct Amount {
  mpz_class count;
  double leaves = 0;
};

// The amounts of subproblems under their whole keys. When it is full, it forgets the older half.
class CountCache {
 public:
  // Only one that `is_shared` may be used by several threads at once.
  CountCache(std::size_t most_bytes, bool is_shared);

  // False if the key is not there.
  bool multiply_by(std::string_view key, Amount& product);
  void insert(std::string_view key, const Amount& amount);

 private:
  // Followed in memory by the count's limbs and the key's bytes.
  struct Entry {
    double leaves;
    std::uint32_t limb_count;
    std::uint32_t key_size;

    [[nodiscard]] const mp_limb_t* limbs() const { return reinterpret_cast<const mp_limb_t*>(this + 1); }
    [[nodiscard]] std::string_view key() const {
      return {reinterpret_cast<const char*>(limbs() + limb_count), key_size};
    }
  };

  class Generation {
   public:
    [[nodiscard]] const Entry* find(std::string_view key, std::size_t hash) const;
    void insert(std::string_view key, std::size_t hash, const Amount& amount);
    [[nodiscard]] std::size_t bytes() const;

   private:
    struct Slot {
      std::size_t hash = 0;
      const Entry* entry = nullptr;
    };

    void place(Slot slot);

    std::pmr::monotonic_buffer_resource memory_;
    std::vector<Slot> slots_{64};
    std::size_t size_ = 0;
    std::size_t entry_bytes_ = 0;
  };

  // The keys of some hashes, so that threads seldom wait for each other.
  struct alignas(64) Part {
    tbb::spin_mutex mutex;
    std::unique_ptr<Generation> young = std::make_unique<Generation>();
    std::unique_ptr<Generation> old;
  };

  Part& part_for(std::size_t hash) { return parts_[(hash >> 32U) & (parts_.size() - 1)]; }

  bool is_shared_;
  std::vector<Part> parts_;
  std::size_t most_bytes_;  // Of a part.
};

}  // namespace btlang
