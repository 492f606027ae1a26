#pragma once

#include <cstdint>

#include "runtime/model/hash.hpp"

namespace btlang {

// The same draws on every machine, which the standard distributions do not promise.
class RandomDraws {
 public:
  explicit RandomDraws(std::uint64_t seed = 0) : seed_(mix_hash(0, seed)) {}

  std::uint64_t below(std::uint64_t limit) { return mix_hash(mix_hash(seed_, ++draws_), seed_) % limit; }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
};

}  // namespace btlang
