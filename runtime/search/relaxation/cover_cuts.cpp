#include "runtime/search/relaxation/cover_cuts.hpp"

#include <algorithm>
#include <cmath>

namespace btlang {
namespace {

// A column with two values. It is taken at the one that weighs more.
struct Item {
  std::uint32_t column;
  bool taken_at_max;
  Int weight;
  double missing;  // How far the solution is from taking it.
  bool in_cover = false;
};

// False if all the items fit. No item of the cover can be spared.
bool choose_cover(std::vector<Item>& items, Int capacity) {
  std::ranges::stable_sort(items, {},
                           [](const Item& item) { return item.missing / static_cast<double>(item.weight); });
  auto end = items.begin();
  for (; end != items.end() && capacity >= 0; ++end) {
    end->in_cover = true;
    capacity -= end->weight;
  }
  std::ranges::stable_sort(items.begin(), end, std::greater<>(), &Item::missing);
  for (Item& item : std::span(items.begin(), end)) {
    item.in_cover = capacity + item.weight >= 0;
    if (!item.in_cover) capacity += item.weight;
  }
  return capacity < 0;
}

}  // namespace

std::optional<LinearProgramme::Row> cover_cut(const LinearProgramme::Row& row,
                                              std::span<const Interval> bounds, const Simplex& simplex) {
  std::vector<Item> items;
  Int capacity = row.bound;
  for (const auto [column, weight] : row.entries) {
    const auto [min, max] = bounds[column];
    capacity -= weight * (weight > 0 ? min : max);
    if (max - min == 1)
      items.push_back({column, weight > 0, magnitude(weight),
                       std::abs(simplex.value(column) - static_cast<double>(weight > 0 ? max : min))});
  }
  if (capacity < 0 || !choose_cover(items, capacity)) return std::nullopt;
  std::ranges::stable_sort(items, std::greater<>(), &Item::weight);
  std::vector<Int> heaviest;  // The weight of the cover's heaviest item, of its heaviest two, and so on.
  for (const Item& item : items) {
    if (item.in_cover) heaviest.push_back(item.weight + (heaviest.empty() ? 0 : heaviest.back()));
  }
  LinearProgramme::Row cut{{}, std::ssize(heaviest) - 1};
  for (const Item& item : items) {
    const Int count = item.in_cover ? 1 : std::ranges::upper_bound(heaviest, item.weight) - heaviest.begin();
    if (count == 0) continue;
    cut.entries.push_back({item.column, item.taken_at_max ? count : -count});
    cut.bound += item.taken_at_max ? count * bounds[item.column].min : -count * bounds[item.column].max;
  }
  return cut;
}

}  // namespace btlang
