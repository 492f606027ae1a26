#include "runtime/store/packed/distinct_sum.hpp"

#include <algorithm>

namespace btlang {
namespace {

constexpr std::size_t kMostValueSets = 128;
constexpr unsigned kNibbleBits = 4;

// The sets of `count` places among `available` that add up to `total`, unless there are too many.
std::optional<std::vector<Mask>> sets_with_sum(Mask available, std::size_t count, Wide total) {
  struct Partial {
    Mask chosen;
    Mask rest;
    std::size_t count;
    Wide total;
  };
  std::vector<Mask> sets;
  std::vector<Partial> stack{{0, available, count, total}};
  for (std::size_t steps = 0; !stack.empty(); ++steps) {
    if (sets.size() > kMostValueSets || steps > kMaskBits * kMostValueSets) return std::nullopt;
    const Partial top = stack.back();
    stack.pop_back();
    if (top.count == 0 && top.total == 0) sets.push_back(top.chosen);
    if (top.count == 0 || top.rest == 0) continue;
    const Wide left = top.count;
    const Wide spread = left * (left - 1) / 2;
    const unsigned place = lowest_bit(top.rest);
    if (left * place + spread > top.total || left * highest_bit(top.rest) - spread < top.total) continue;
    stack.push_back({top.chosen, top.rest ^ bit_at(place), top.count, top.total});
    stack.push_back({top.chosen | bit_at(place), top.rest ^ bit_at(place), top.count - 1, top.total - place});
  }
  return sets.size() <= kMostValueSets ? std::optional(sets) : std::nullopt;
}

}  // namespace

std::optional<DistinctSum> DistinctSum::make(const Domains& domains, std::vector<AlignedItem> items,
                                             Wide total) {
  const Mask values = values_among(domains, items);
  std::optional<std::vector<Mask>> sets = sets_with_sum(values, items.size(), total);
  if (!sets) return std::nullopt;
  return DistinctSum(std::move(items), std::move(*sets), values);
}

DistinctSum::DistinctSum(std::vector<AlignedItem> items, std::vector<Mask> sets, Mask values)
    : items_(std::move(items)), sets_(std::move(sets)), nibbles_(highest_bit(values) / kNibbleBits + 1) {
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    for_each_bit(sets_[set], [&](unsigned place) {
      nibbles_[place / kNibbleBits][bit_at(place % kNibbleBits)] |= Sets{1} << set;
    });
  }
  for (Nibble& nibble : nibbles_) {
    for (std::size_t some = 1; some < nibble.size(); ++some)
      nibble[some] = nibble[some & -some] | nibble[some & (some - 1)];
  }
}

void DistinctSum::subscribe(Triggers& triggers) const {
  for (const AlignedItem item : items_) triggers.loses_value.push_back(Var::at(item.variable));
}

DistinctSum::Sets DistinctSum::sets_meeting(Mask values) const {
  Sets sets = 0;
  for (const Nibble& nibble : nibbles_) {
    sets |= nibble[values % nibble.size()];
    values >>= kNibbleBits;
  }
  return sets;
}

bool DistinctSum::propagate(PackedStore& store) const {
  Sets live = ~Sets{0};
  Mask taken = 0;
  Mask once = 0;
  Mask twice = 0;
  for (const auto [variable, shift] : items_) {
    const Mask values = store.bits(variable) << shift;
    live &= sets_meeting(values);
    taken |= values & all_bits_if(at_most_one_bit(values));
    twice |= once & values;
    once |= values;
  }
  live &= ~sets_meeting(~once);
  if (live == 0) return false;
  Mask possible = 0;
  Mask certain = ~Mask{0};
  for (const unsigned first : {0, 64}) {
    for_each_bit(static_cast<Mask>(live >> first), [&](unsigned set) {
      possible |= sets_[first + set];
      certain &= sets_[first + set];
    });
  }
  const Mask last_places = certain & ~twice & ~taken;
  if (((once & ~possible) | last_places) == 0) return true;
  return std::ranges::all_of(items_, [&](AlignedItem item) {
    const Mask needed = (store.bits(item.variable) << item.shift) & last_places;
    return store.keep_bits(item.variable, (needed != 0 ? needed : possible) >> item.shift);
  });
}

}  // namespace btlang
