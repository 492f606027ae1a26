#include "runtime/paths/core/count_pool.hpp"

namespace btlang::paths {
namespace {

constexpr std::size_t kBytesBesideLimbs = 48;

}  // namespace

void CountPool::charge(std::size_t bytes) {
  if (bytes > budget_->bytes_left) throw std::bad_alloc();
  budget_->bytes_left -= bytes;
  charged_ += bytes;
}

void CountPool::add_pooled(Count& total, Count more) {
  if (total.word < kPooled) {
    if (free_.empty()) {
      charge(kBytesBesideLimbs);
      free_.push_back(kPooled + numbers_.size());
      numbers_.emplace_back();
    }
    numbers_[free_.back() - kPooled] = gmp_word(total.word);
    total.word = free_.back();
    free_.pop_back();
  }
  mpz_class& sum = numbers_[total.word - kPooled];
  const int limbs = sum.get_mpz_t()->_mp_alloc;
  if (more.word < kPooled) {
    sum += gmp_word(more.word);
  } else {
    sum += numbers_[more.word - kPooled];
  }
  charge(static_cast<std::size_t>(sum.get_mpz_t()->_mp_alloc - limbs) * sizeof(mp_limb_t));
}

}  // namespace btlang::paths
