#pragma once

#include <gmpxx.h>

#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

namespace btlang {

// The counts of subproblems under their whole keys. When it is full, it forgets the older half.
class CountCache {
 public:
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

  explicit CountCache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // Null if it is not there. The entry lasts until the next `insert`.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  void insert(std::string_view key, const mpz_class& count, double leaves);

 private:
  class Generation {
   public:
    [[nodiscard]] const Entry* find(std::string_view key, std::size_t hash) const;
    void insert(std::string_view key, const mpz_class& count, double leaves);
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

  std::size_t most_bytes_;
  std::unique_ptr<Generation> young_ = std::make_unique<Generation>();
  std::unique_ptr<Generation> old_;
};

}  // namespace btlang
