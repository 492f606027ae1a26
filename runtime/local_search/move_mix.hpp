#pragma once

#include <array>
#include <vector>

#include "runtime/local_search/random.hpp"

namespace btlang::local {

// Chooses among kinds of move. Each gets work by how much its accepted moves have lately changed the cost
// for their work (Hustin and Sangiovanni-Vincentelli, 1988), and none starves.
class MoveMix {
 public:
  explicit MoveMix(std::size_t kinds);

  std::size_t draw(Random& random) const { return slots_[random.next() % slots_.size()]; }
  // `change` is 0 for a move that was refused.
  void note(std::size_t kind, Work work, double change) {
    Record& record = records_[kind];
    record.draws += 1;
    record.work += static_cast<double>(work);
    record.reward += std::abs(change);
  }
  void adapt();

 private:
  struct Record {
    double draws = 1;
    double work = 1;
    double reward = 0;
  };

  std::vector<Record> records_;
  std::array<std::uint8_t, 1024> slots_{};
};

}  // namespace btlang::local
