#pragma once

#include <gmpxx.h>

#include <deque>
#include <vector>

#include "runtime/model/gmp_word.hpp"
#include "runtime/paths/lanes/state_layout.hpp"
#include "runtime/paths/memory/big_array.hpp"

namespace btlang::paths {

// A number of paths in one word: itself while it is small, else a place in a CountPool.
struct Count {
  Word word = 0;
};

class CountPool {
 public:
  explicit CountPool(MemoryBudget& budget) : budget_(&budget) {}
  CountPool(const CountPool&) = delete;
  CountPool& operator=(const CountPool&) = delete;
  ~CountPool() { budget_->bytes_left += charged_; }

  void add(Count& total, Count more) {
    if ((total.word | more.word) < kPooled / 2) {
      total.word += more.word;
    } else {
      add_pooled(total, more);
    }
  }

  // Makes it 0.
  void release(Count& count) {
    if (count.word >= kPooled) free_.push_back(count.word);
    count.word = 0;
  }

  [[nodiscard]] mpz_class value(Count count) const {
    return count.word >= kPooled ? numbers_[count.word - kPooled] : mpz_class(gmp_word(count.word));
  }

 private:
  static constexpr Word kPooled = Word{1} << 63U;

  void add_pooled(Count& total, Count more);
  void charge(std::size_t bytes);

  MemoryBudget* budget_;
  std::size_t charged_ = 0;
  std::deque<mpz_class> numbers_;
  std::vector<Word> free_;
};

}  // namespace btlang::paths
