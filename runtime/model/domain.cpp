#include "runtime/model/domain.hpp"

#include <algorithm>

namespace btlang {

Domain Domain::of_values(std::span<const Int> values) {
  std::vector<Interval> intervals;
  intervals.reserve(values.size());
  for (const Int value : values) intervals.push_back({value, value});
  return of_intervals(std::move(intervals));
}

Domain Domain::of_intervals(std::vector<Interval> intervals) {
  std::erase_if(intervals, [](Interval each) { return each.min > each.max; });
  if (intervals.empty()) return {};
  std::ranges::sort(intervals, {}, &Interval::min);
  std::size_t last = 0;
  for (const Interval next : intervals) {
    if (next.min <= Wide{intervals[last].max} + 1) {
      intervals[last].max = std::max(intervals[last].max, next.max);
    } else {
      intervals[++last] = next;
    }
  }
  Domain domain(intervals.front().min, intervals[last].max);
  if (last > 0) domain.pieces_.assign(intervals.data(), intervals.data() + last + 1);
  return domain;
}

std::uint64_t Domain::size() const {
  std::uint64_t total = 0;
  for (const Interval each : intervals()) total += static_cast<std::uint64_t>(Wide{each.max} - each.min + 1);
  return total;
}

std::vector<Int> Domain::values() const {
  std::vector<Int> values;
  values.reserve(size());
  for (const Interval each : intervals()) {
    for (Int value = each.min; value <= each.max; ++value) values.push_back(value);
  }
  return values;
}

Int Domain::at_least(Int value) const {
  const auto pieces = intervals();
  return std::max(value, std::ranges::lower_bound(pieces, value, {}, &Interval::max)->min);
}

Int Domain::at_most(Int value) const {
  const auto pieces = intervals();
  return std::min(value, (std::ranges::upper_bound(pieces, value, {}, &Interval::min) - 1)->max);
}

Domain Domain::intersection(const Domain& other) const {
  if (empty() || other.empty()) return {};
  if (!has_holes() && !other.has_holes()) return {std::max(min(), other.min()), std::min(max(), other.max())};
  std::vector<Interval> shared;
  auto ours = intervals();
  auto theirs = other.intervals();
  while (!ours.empty() && !theirs.empty()) {
    shared.push_back({std::max(ours[0].min, theirs[0].min), std::min(ours[0].max, theirs[0].max)});
    auto& ends_first = ours[0].max < theirs[0].max ? ours : theirs;
    ends_first = ends_first.subspan(1);
  }
  return of_intervals(std::move(shared));
}

void Domain::intersect(const Domain& other) {
  constexpr std::size_t kFewPieces = 4;

  const bool in_place = pieces_.size() > 2 && other.intervals().size() <= kFewPieces &&
                        other.contains(min()) && other.contains(max());
  if (!in_place) {
    *this = intersection(other);
    return;
  }
  const auto kept = other.intervals();
  for (std::size_t at = 1; at < kept.size(); ++at) remove({kept[at - 1].max + 1, kept[at].min - 1});
}

// For a domain with holes, whose ends stay.
void Domain::remove(Interval gap) {
  const auto first = std::ranges::lower_bound(pieces_, gap.min, {}, &Interval::max);
  const auto end = std::ranges::upper_bound(pieces_, gap.max, {}, &Interval::min);
  if (first >= end) return;
  const Interval before{first->min, gap.min - 1};
  const Interval after{gap.max + 1, (end - 1)->max};
  auto place = pieces_.erase(first, end);
  if (after.min <= after.max) place = pieces_.insert(place, after);
  if (before.min <= before.max) pieces_.insert(place, before);
}

Domain Domain::complement() const {
  std::vector<Interval> gaps;
  Int from = -kMaxMagnitude;
  for (const Interval each : intervals()) {
    gaps.push_back({from, saturate(Wide{each.min} - 1)});
    from = saturate(Wide{each.max} + 1);
  }
  gaps.push_back({from, kMaxMagnitude});
  return of_intervals(std::move(gaps));
}

}  // namespace btlang
