#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/model/integer.hpp"

namespace btlang {

struct Interval {
  Int min = 0;
  Int max = -1;

  [[nodiscard]] bool contains(Int value) const { return min <= value && value <= max; }
  bool operator==(const Interval&) const = default;
};

// A set of integers within kMaxMagnitude, as sorted intervals with gaps between them.
class Domain {
 public:
  Domain() = default;
  Domain(Int min, Int max) : hull_(min <= max ? Interval{min, max} : Interval{}) {}
  // Both take any order, with repeats and overlaps.
  static Domain of_values(std::span<const Int> values);
  static Domain of_intervals(std::vector<Interval> intervals);

  [[nodiscard]] bool empty() const { return hull_.min > hull_.max; }
  [[nodiscard]] Int min() const { return hull_.min; }
  [[nodiscard]] Int max() const { return hull_.max; }
  [[nodiscard]] bool fixed() const { return hull_.min == hull_.max; }
  [[nodiscard]] bool has_holes() const { return !pieces_.empty(); }
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] bool contains(Int value) const {
    return hull_.contains(value) && (!has_holes() || at_least(value) == value);
  }
  [[nodiscard]] std::span<const Interval> intervals() const {
    return has_holes() ? std::span(pieces_) : std::span(&hull_, empty() ? 0 : 1);
  }
  [[nodiscard]] std::vector<Int> values() const;

  // The nearest member, which must exist.
  [[nodiscard]] Int at_least(Int value) const;
  [[nodiscard]] Int at_most(Int value) const;

  [[nodiscard]] Domain intersection(const Domain& other) const;
  // Takes time only for the gaps of `other`, where those are few.
  void intersect(const Domain& other);
  [[nodiscard]] Domain complement() const;

  bool operator==(const Domain&) const = default;

 private:
  void remove(Interval gap);

  Interval hull_;
  std::vector<Interval> pieces_;  // Empty without holes, so that a range allocates nothing.
};

}  // namespace btlang
