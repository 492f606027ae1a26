#include "runtime/store/packed/neighbours.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace btlang {

Neighbours::Neighbours(const Problem& problem) : others_(2 * problem.differs.size()) {
  if (others_.empty()) return;
  starts_.resize(problem.variables.size() + 1);
  for (const Differs& pair : problem.differs) {
    ++starts_[pair.first.index()];
    ++starts_[pair.second.index()];
    if (pair.gap != 0) gaps_.resize(others_.size());
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  const auto link = [&](Var from, Var to, Int gap) {
    const std::uint32_t at = --starts_[from.index()];
    others_[at] = to;
    if (gap != 0) gaps_[at] = gap;
  };
  for (const auto [first, second, gap] : std::views::reverse(problem.differs)) {
    link(first, second, gap);
    link(second, first, -gap);
  }
}

bool Neighbours::exclude_value_of(std::uint32_t variable, Domains& domains) const {
  const Int value = domains.least(variable);
  for (std::uint32_t at = starts_[variable]; at < starts_[variable + 1]; ++at) {
    const std::uint32_t other = others_[at].index();
    const Wide unwanted = Wide{value} - (gaps_.empty() ? 0 : gaps_[at]);
    if (domains.is_narrow(other)) {
      const Wide place = unwanted - domains.base(other);
      const Mask bit =
          bit_at(static_cast<std::uint64_t>(place)) & all_bits_if(place >= 0 && place < kMaskBits);
      if (!domains.keep_bits(other, ~bit)) return false;
    } else if (!domains.remove({others_[at]}, saturate(unwanted), LazyReason{})) {
      return false;
    }
  }
  return true;
}

}  // namespace btlang
