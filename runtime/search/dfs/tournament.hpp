#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace btlang {

// A score for each of some entrants, all 0 at first. Changing one and finding the highest take logarithmic
// time.
class Tournament {
 public:
  explicit Tournament(std::size_t entrants) : leaves_(std::bit_ceil(entrants)), scores_(2 * leaves_) {}

  void set(std::size_t entrant, std::uint32_t score) {
    for (std::size_t node = leaves_ + entrant; node != 0 && scores_[node] != score; node /= 2) {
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
