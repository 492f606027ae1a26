#pragma once

#include <optional>
#include <vector>

#include "runtime/store/packed/mask_distinct.hpp"

namespace btlang {

// Narrow variables that differ and have a given sum, as the few sets of values that have it. It keeps the
// values of the sets that can still serve every variable, and gives a value of all of them its last place.
class DistinctSum {
 public:
  static constexpr Cost kCost = Cost::Linear;

  // Nothing if there are too many sets. The total is that of the values' places in the aligned masks.
  static std::optional<DistinctSum> make(const Domains& domains, std::vector<AlignedItem> items, Wide total);

  void subscribe(Triggers& triggers) const;
  [[nodiscard]] std::size_t size() const { return (items_.size() + 4) * nibbles_.size() / 2; }
  bool propagate(PackedStore& store) const;

 private:
  __extension__ using Sets = unsigned __int128;
  // For each choice among four neighbouring values, the sets that hold any of them.
  using Nibble = std::array<Sets, 16>;

  DistinctSum(std::vector<AlignedItem> items, std::vector<Mask> sets, Mask values);
  [[nodiscard]] Sets sets_meeting(Mask values) const;

  std::vector<AlignedItem> items_;
  std::vector<Mask> sets_;
  std::vector<Nibble> nibbles_;
};

}  // namespace btlang
