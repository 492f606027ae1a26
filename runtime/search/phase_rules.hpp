// What the choices of a SearchPhase mean, on either store.
#pragma once

#include <bit>

#include "runtime/search/random.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

// A variable that keeps only its bounds counts as having every value between them.
template <class Domains>
std::uint64_t count_values(const Domains& domains, Var var) {
  const View view{Var::at(var.index())};
  const Int max = domains.max(view);
  if (!domains.keeps_values(var)) return static_cast<std::uint64_t>(Wide{max} - domains.min(view) + 1);
  std::uint64_t count = 0;
  for (Int base = domains.min(view);; base += kMaskBits) {
    count += std::popcount(domains.mask(view, base));
    if (max - base < kMaskBits) return count;
  }
}

// For a variable that keeps its values, and is not negated. Rank 0 is the least.
template <class Domains>
Int value_of_rank(const Domains& domains, Var var, std::uint64_t rank) {
  Int found = 0;
  domains.for_each_value(View{var}, [&](Int value) {
    found = value;
    return rank-- != 0;
  });
  return found;
}

// The open item with the highest priority is branched on. `weight` grows with the failures it had a part in.
template <class Domains>
double pick_priority(const Domains& domains, View item, SearchPhase::Pick pick, double degree,
                     double weight) {
  using Pick = SearchPhase::Pick;
  const auto size = [&] { return static_cast<double>(count_values(domains, item.var)); };
  switch (pick) {
    case Pick::InOrder: return 0;
    case Pick::FewestValues: return -size();
    case Pick::MostValues: return size();
    case Pick::SmallestValue: return -static_cast<double>(domains.min(item));
    case Pick::LargestValue: return static_cast<double>(domains.max(item));
    case Pick::MostConstraints: return degree;
    case Pick::FewestValuesThenMostConstraints: return degree / (degree + 1) - size();
    case Pick::FewestValuesPerFailure: return (degree + weight) / size();
    case Pick::MaxRegret: break;
  }
  const bool negated = item.var.negated();
  Int next = domains.min(item) + 1;
  // Holes among the bounds of other variables may be too wide to walk.
  const Int farthest = domains.keeps_values(item.var) ? domains.max(item) : saturate(Wide{next} + 4096);
  while (next < farthest && !domains.contains(negated ? -item : item, negated ? -next : next)) ++next;
  return static_cast<double>(next - domains.min(item));
}

// The values to try first, of the open variable itself even if `var` is its negative: one value, or those
// up to one of its bounds.
template <class Domains>
Interval first_values(const Domains& domains, Var var, SearchPhase::Try first, RandomDraws& random) {
  using Try = SearchPhase::Try;
  const Var plain = Var::at(var.index());
  const Int least = domains.min(View{plain});
  const Int greatest = domains.max(View{plain});
  const auto only = [](Int value) { return Interval{value, value}; };
  const auto half = [&](bool lower) {
    const auto middle = static_cast<Int>(floor_div<Wide>(Wide{least} + greatest, 2));
    return lower ? Interval{least, middle} : Interval{middle + 1, greatest};
  };
  const bool low = (first == Try::Min || first == Try::NotMin || first == Try::LowerHalf) != var.negated();
  if (first == Try::Min || first == Try::Max) return only(low ? least : greatest);
  if (first == Try::NotMin || first == Try::NotMax)
    return low ? Interval{least + 1, greatest} : Interval{least, greatest - 1};
  if (first == Try::LowerHalf || first == Try::UpperHalf) return half(low);
  if (!domains.keeps_values(var)) return half(first != Try::Random || random.one_in(2));
  if (first == Try::Random)
    return only(value_of_rank(domains, plain, random.below(count_values(domains, var))));
  if (first == Try::Median) return only(value_of_rank(domains, plain, (count_values(domains, var) - 1) / 2));
  const auto off_centre = [&](Int value) { return magnitude(2 * Wide{value} - least - greatest); };
  Int nearest = least;
  domains.for_each_value(View{plain}, [&](Int value) {
    if (off_centre(value) < off_centre(nearest)) nearest = value;
    return true;
  });
  return only(nearest);
}

}  // namespace btlang
