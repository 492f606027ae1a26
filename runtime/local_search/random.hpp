#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "runtime/model/domain.hpp"
#include "runtime/model/hash.hpp"
#include "runtime/model/work.hpp"

namespace btlang::local {

// Draws that take one multiplication, and are the same on every machine.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix_hash(0, seed)) {}

  std::uint64_t next() {
    __extension__ using Doubled = unsigned __int128;
    state_ += 0xA0761D6478BD642FULL;
    const Doubled product = Doubled{state_} * (state_ ^ 0xE7037ED1A0B428DBULL);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }
  std::uint64_t below(std::uint64_t limit) {
    return static_cast<std::uint64_t>((Wide{next() >> 1U} * limit) >> 63U);
  }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  Int within(Interval range) { return range.min + static_cast<Int>(below(range.max - range.min + 1)); }
  // Above 0 and below 1.
  double fraction() { return (static_cast<double>(next() >> 12U) + 0.5) * 0x1p-52; }
  // From 1 to `most`, with each order of magnitude about as likely.
  std::uint64_t log_uniform(std::uint64_t most) {
    return 1 + below(std::min(most, std::uint64_t{2} << below(std::bit_width(most))));
  }
  template <class Items>
  auto& among(const Items& items) {
    return items[below(items.size())];
  }
  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace btlang::local
