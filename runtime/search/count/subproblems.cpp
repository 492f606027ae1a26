#include "runtime/search/count/subproblems.hpp"

#include <algorithm>

namespace btlang {
namespace {

constexpr Wide kMostPaletteValues = 4096;
constexpr std::uint64_t kMostValuesTriedAtOnce = 12;
// Each value given up takes a level of the stack, so a longer range is halved first.
constexpr std::uint64_t kLongestSlide = 1 << 18;

// Cut at the value with the most trailing zeros, overlapping ranges fall into the same pieces.
Int roundest_above_min(Interval bounds) {
  if (bounds.min < 0 && bounds.max >= 0) return 0;
  return bounds.max & -static_cast<Int>(bit_at(highest_bit(static_cast<Mask>(bounds.min ^ bounds.max))));
}

}  // namespace

Subproblems::Subproblems(PackedStore& store, const LiveConstraints& constraints, const VariableForest& forest)
    : store_(&store),
      constraints_(&constraints),
      forest_(&forest),
      palettes_(forest.size()),
      maybe_narrowed_(masks_for(forest.size()), ~Mask{0}) {
  for (std::uint32_t node = 0; node < forest.size(); ++node)
    full_sizes_.push_back(store.size(forest[node].variable));
  for (std::uint32_t root = 0; root < forest.size(); root = forest[root].end) find_palette(root);
}

void Subproblems::find_palette(std::uint32_t root) {
  const std::uint32_t end = (*forest_)[root].end;
  Interval hull{kMaxMagnitude, -kMaxMagnitude};
  for (std::uint32_t node = root; node < end; ++node) {
    const std::uint32_t variable = (*forest_)[node].variable;
    const auto alike = [&](std::uint32_t constraint) {
      return constraints_->treats_values_alike(constraint);
    };
    if (constraints_->on(variable).empty() || !std::ranges::all_of(constraints_->on(variable), alike)) return;
    hull = {std::min(hull.min, store_->least(variable)), std::max(hull.max, store_->greatest(variable))};
  }
  if (Wide{hull.max} - hull.min >= kMostPaletteValues) return;
  Palette palette{hull.min, std::vector<Mask>(masks_for(static_cast<std::size_t>(hull.max - hull.min) + 1))};
  std::uint64_t size = 0;
  for (Int at = 0; Mask & values : palette.values) {
    for (std::uint32_t node = root; node < end; ++node)
      values |= store_->mask({Var::at((*forest_)[node].variable)}, hull.min + at);
    size += count_bits(values);
    at += kMaskBits;
  }
  // Where many variables have lists of their own, no two values are alike and keys would only be longer.
  const std::span<std::uint64_t> sizes = std::span(full_sizes_).subspan(root, end - root);
  if (std::ssize(sizes) - std::ranges::count(sizes, size) > kMaskBits) return;
  std::ranges::fill(sizes, size);
  palettes_[root] = std::move(palette);
}

void Subproblems::note_changes() {
  for (const Block::SavedCell& change : store_->block().changes()) {
    if (change.cell >= store_->problem().variables.size()) continue;
    const std::uint32_t node = forest_->node_of(change.cell);
    maybe_narrowed_[node / kMaskBits] |= bit_at(node);
  }
}

// A variable that is whole here is whole in every state that search can return to.
void Subproblems::list_narrowed(std::uint32_t node) {
  narrowed_.clear();
  const std::uint32_t end = (*forest_)[node].end;
  for (std::uint32_t word = node / kMaskBits; word < masks_for(end); ++word) {
    if (maybe_narrowed_[word] == 0) continue;
    const std::uint32_t first = word * kMaskBits;
    for_each_bit(maybe_narrowed_[word] & bits_between(Wide{node} - first, Wide{end} - 1 - first),
                 [&](unsigned place) {
                   if (store_->size((*forest_)[first + place].variable) == full_sizes_[first + place]) {
                     maybe_narrowed_[word] ^= bit_at(place);
                   } else {
                     narrowed_.push_back(first + place);
                   }
                 });
  }
  store_->spend((end - node) / kMaskBits + 12 * narrowed_.size());
}

std::string_view Subproblems::key_of(std::uint32_t node) {
  list_narrowed(node);
  by_lacks_ = add_lacks(node);
  if (!by_lacks_) add_domains(node);
  return key_.bytes();
}

bool Subproblems::is_unbroken(std::uint32_t variable) const {
  if (!store_->keeps_values(Var::at(variable)))
    return !store_->problem().variables[variable].domain.has_holes();
  return store_->size(variable) ==
         static_cast<std::uint64_t>(store_->greatest(variable) - store_->least(variable)) + 1;
}

bool Subproblems::slides(std::uint32_t variable) const {
  return store_->size(variable) > kMostValuesTriedAtOnce && constraints_->is_only_added(variable) &&
         is_unbroken(variable);
}

void Subproblems::add_domains(std::uint32_t node) {
  const std::uint32_t own = (*forest_)[node].variable;
  const bool sliding = slides(own);
  start_key(node, sliding ? Kind::Sliding : Kind::Domains);
  if (sliding) {
    std::erase(narrowed_, node);
    key_.add(store_->size(own));
    for (const std::uint32_t constraint : constraints_->on(own))
      constraints_->add_remainder(constraint, key_);
  }
  key_.add(narrowed_.size());
  for (const std::uint32_t each : narrowed_) {
    const std::uint32_t variable = (*forest_)[each].variable;
    // A helper variable stays in the subtree long after its value has ceased to matter.
    const bool spent = (*forest_)[each].only_needs_one && constraints_->is_free(variable);
    key_.add(2 * std::uint64_t{each - node} + (spent ? 1 : 0));
    if (!spent) add_domain(variable);
  }
  for (const std::uint32_t constraint : (*forest_)[node].entering)
    constraints_->add_remainder(constraint, key_);
}

void Subproblems::add_domain(std::uint32_t variable) {
  if (store_->is_narrow(variable)) return key_.add(store_->bits(variable));
  key_.add(store_->size(variable));
  key_.add_signed(store_->least(variable));
  key_.add_signed(store_->greatest(variable));
  if (is_unbroken(variable)) return;
  for (const Mask values : store_->masks(variable)) key_.add(values);
}

void Subproblems::start_key(std::uint32_t node, Kind kind) {
  key_.clear();
  key_.add(4 * std::uint64_t{node} + static_cast<std::uint64_t>(kind));
}

// False if the tree has no palette, or too many variables are narrowed.
bool Subproblems::add_lacks(std::uint32_t node) {
  const Palette& palette = palettes_[(*forest_)[node].root];
  if (palette.values.empty()) return false;
  start_key(node, Kind::Lacks);
  key_.add(narrowed_.size());
  lacked_by_.assign((palette.values.size() - 1) * kMaskBits + highest_bit(palette.values.back()) + 1, 0);
  Mask owner = 1;
  for (const std::uint32_t each : narrowed_) {
    const View view{Var::at((*forest_)[each].variable)};
    key_.add(2 * std::uint64_t{each - node} + (store_->fixed(view) ? 1 : 0));
    if (store_->fixed(view)) continue;
    if (owner == 0) return false;
    for (Int first = 0; const Mask values : palette.values) {
      for_each_bit(values & ~store_->mask(view, palette.base + first),
                   [&](unsigned place) { lacked_by_[first + place] |= owner; });
      first += kMaskBits;
    }
    owner <<= 1U;
  }
  sorted_lacks_ = lacked_by_;
  std::erase(sorted_lacks_, 0);
  std::ranges::sort(sorted_lacks_);
  for (const Mask lacks : sorted_lacks_) key_.add(lacks);
  store_->spend(lacked_by_.size() + (20 + narrowed_.size()) * sorted_lacks_.size());
  return true;
}

void Subproblems::add_ways(std::uint32_t node, std::vector<Way>& ways) {
  const std::uint32_t variable = (*forest_)[node].variable;
  const bool sliding = !by_lacks_ && slides(variable);
  if (sliding || !store_->keeps_values(Var::at(variable))) {
    const Interval bounds{store_->least(variable), store_->greatest(variable)};
    const Int cut =
        sliding && store_->size(variable) <= kLongestSlide ? bounds.min + 1 : roundest_above_min(bounds);
    ways.insert(ways.end(), {{{variable, cut, bounds.max}}, {{variable, bounds.min, cut - 1}}});
    return;
  }
  const std::ptrdiff_t first = std::ssize(ways);
  const Int base = palettes_[(*forest_)[node].root].base;
  store_->for_each_value({Var::at(variable)}, [&](Int value) {
    const auto alike = [&](const Way& way) {
      return lacked_by_[way.range.min - base] == lacked_by_[value - base];
    };
    const auto twin = by_lacks_ ? std::find_if(ways.begin() + first, ways.end(), alike) : ways.end();
    if (twin == ways.end()) {
      ways.push_back({{variable, value, value}});
    } else {
      ++twin->copies;
    }
    return true;
  });
  std::reverse(ways.begin() + first, ways.end());
}

}  // namespace btlang
