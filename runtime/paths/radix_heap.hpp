#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/paths/core/state_table.hpp"

namespace btlang::paths {

// A radix heap of states by cost, for a search that never pushes a cost below the one that it last popped.
// A bucket holds the costs whose highest difference from that one is at the same bit.
class RadixHeap {
 public:
  struct Entry {
    Int cost;
    StateId state;
  };

  explicit RadixHeap(MemoryBudget& budget) {
    for (unsigned bucket = 0; bucket < kWordBits; ++bucket) buckets_.emplace_back(budget);
  }

  [[nodiscard]] bool empty() const { return filled_ == 0; }
  [[nodiscard]] Int least_cost() const { return least_[lowest_bucket()]; }

  void push(Entry entry) {
    const auto bucket = static_cast<std::size_t>(std::bit_width(static_cast<Word>(entry.cost ^ last_)));
    least_[bucket] = buckets_[bucket].empty() ? entry.cost : std::min(least_[bucket], entry.cost);
    buckets_[bucket].push_back(entry);
    filled_ |= Word{1} << bucket;
  }

  Entry pop() {
    if (const std::size_t bucket = lowest_bucket(); bucket != 0) {
      last_ = least_[bucket];
      filled_ &= filled_ - 1;
      for (const Entry entry : buckets_[bucket]) push(entry);
      buckets_[bucket].clear();
    }
    if (buckets_[0].size() == 1) filled_ &= filled_ - 1;
    return buckets_[0].pop_back();
  }

 private:
  [[nodiscard]] std::size_t lowest_bucket() const {
    return static_cast<std::size_t>(std::countr_zero(filled_));
  }

  std::vector<BigArray<Entry>> buckets_;
  std::array<Int, kWordBits> least_{};
  Word filled_ = 0;
  Int last_ = 0;
};

}  // namespace btlang::paths
