#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace btlang {

// A tournament tree with a score for each of some items, all 0 at first. Changing one and finding the highest
// take logarithmic time.
class Tournament {
 public:
  explicit Tournament(std::size_t items) : leaves_(std::bit_ceil(items)), scores_(2 * leaves_) {}

  void set(std::size_t item, std::uint32_t score) {
    for (std::size_t node = leaves_ + item; node != 0 && scores_[node] != score; node /= 2) {
      scores_[node] = score;
      score = std::max(score, scores_[node ^ 1U]);
    }
  }

  // The first of those with the highest score.
  [[nodiscard]] std::size_t winner() const {
    std::size_t node = 1;
    while (node < leaves_) node = 2 * node + (scores_[2 * node] == scores_[node] ? 0 : 1);
    return node - leaves_;
  }

 private:
  std::size_t leaves_;
  std::vector<std::uint32_t> scores_;  // Node k has the higher of nodes 2k and 2k + 1.
};

}  // namespace btlang
