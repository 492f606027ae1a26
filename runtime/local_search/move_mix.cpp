#include "runtime/local_search/move_mix.hpp"

#include <algorithm>
#include <numeric>

namespace btlang::local {

MoveMix::MoveMix(std::size_t kinds) : records_(kinds) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot)
    slots_[slot] = static_cast<std::uint8_t>(slot % kinds);
}

void MoveMix::adapt() {
  constexpr double kMemory = 0.8;
  constexpr double kLeastShareOfBest = 0.03;
  const auto merit = [](const Record& record) { return std::sqrt(record.reward / record.work); };
  const double best = merit(std::ranges::max(records_, {}, merit));
  std::vector<double> draws;
  for (Record& record : records_) {
    const double share = best > 0 ? std::max(merit(record) / best, kLeastShareOfBest) : 1;
    draws.push_back(share * record.draws / record.work);
    record = {record.draws * kMemory, record.work * kMemory, record.reward * kMemory};
  }
  // Each kind keeps one slot, and the rest are shared out.
  const double scale =
      static_cast<double>(slots_.size() - draws.size()) / std::reduce(draws.begin(), draws.end());
  double end = 0;
  for (std::size_t kind = 0, slot = 0; kind < draws.size(); ++kind) {
    end += 1 + (draws[kind] * scale);
    for (; slot < slots_.size() && static_cast<double>(slot) < end; ++slot)
      slots_[slot] = static_cast<std::uint8_t>(kind);
  }
}

}  // namespace btlang::local
