#include "runtime/store/packed/domains.hpp"

#include <cstdlib>
#include <new>

namespace btlang {
namespace {

constexpr Wide kMostValuesKept = 4096;
constexpr std::size_t kMostBroadWords = 1 << 20;
constexpr LazyReason kNoReason;

}  // namespace

Domains::Domains(const Problem& problem)
    : problem_(&problem),
      layouts_(problem.variables.size()),
      tests_(static_cast<LitTest*>(std::calloc(2 * problem.atoms.size() + 2, sizeof(LitTest))), std::free) {
  if (!tests_) throw std::bad_alloc();
  block_.reserve(2 * Block::kCellWords * layouts_.size());
  block_.append(Block::kCellWords * layouts_.size(), 0);
  const std::size_t most_words = block_.size() + kMostBroadWords;
  for (std::uint32_t variable = 0; variable < layouts_.size(); ++variable, poll_stop()) {
    lay_out(variable, block_.size() < most_words ? kMostValuesKept : kMaskBits);
  }
}

void Domains::lay_out(std::uint32_t variable, Wide most_values) {
  const Domain& domain = problem_->variables[variable].domain;
  block_.edit_cell(variable)[0] = static_cast<Block::Word>(domain.min());
  block_.edit_cell(variable)[1] = static_cast<Block::Word>(-domain.max());
  if (Wide{domain.max()} - domain.min() >= most_values) return;
  const std::size_t count = masks_for(static_cast<std::size_t>(domain.max() - domain.min()) + 1);
  const std::size_t first = count == 1 ? Block::kCellWords * variable + 2 : block_.append(count, 0);
  layouts_[variable] = {domain.min(), static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
  if (count > 1) block_.edit_cell(variable)[2] = domain.size();
  for (const Interval piece : domain.intervals()) {
    const Int from = piece.min - domain.min();
    const Int to = piece.max - domain.min();
    for (Int at = from / kMaskBits; at <= to / kMaskBits; ++at) {
      block_.edit(first + static_cast<std::size_t>(at)) |=
          bits_between(from - at * kMaskBits, to - at * kMaskBits);
    }
  }
}

LitTest Domains::test_of(Lit lit) const {
  if (lit.atom() == 0) return {};
  const Atom& atom = problem_->atoms[lit.atom()];
  const std::uint32_t variable = atom.var.index();
  const Wide place = Wide{atom.value} - base(variable);
  const Mask satisfiers = bits_between(place, atom.kind == Atom::Kind::Equal ? place : kMaskBits);
  return {lit.negated() ? satisfiers : ~satisfiers, variable, is_narrow(variable)};
}

void Domains::keep_tests(Lit lit) {
  for (const Lit each : {lit, ~lit}) tests_[each.code] = test_of(each);
}

Mask Domains::gather_values(std::uint32_t variable, Int base) const {
  const std::span<const Mask> kept = masks(variable);
  if (kept.empty()) {
    Mask found = 0;
    const std::span<const Interval> pieces = problem_->variables[variable].domain.intervals();
    for (auto piece = std::ranges::lower_bound(pieces, base, {}, &Interval::max);
         piece != pieces.end() && piece->min < Wide{base} + kMaskBits; ++piece) {
      found |= bits_between(Wide{piece->min} - base, Wide{piece->max} - base);
    }
    return found & bits_between(Wide{least(variable)} - base, Wide{greatest(variable)} - base);
  }
  const Int place = base - layouts_[variable].base;
  if (place <= 0) return kept[0] << -place;
  const auto at = static_cast<std::size_t>(place / kMaskBits);
  const Int shift = place % kMaskBits;
  return kept[at] >> shift | (shift != 0 && at + 1 < kept.size() ? kept[at + 1] << (kMaskBits - shift) : 0);
}

bool Domains::holds_by_bounds(Lit lit) const {
  if (lit.atom() == 0) return lit == kTrueLit;
  const Atom& atom = problem_->atoms[lit.atom()];
  const View view{atom.var};
  if (atom.kind == Atom::Kind::AtLeast)
    return lit.negated() ? max(view) < atom.value : min(view) >= atom.value;
  return lit.negated() ? !contains(view, atom.value) : min(view) == atom.value && max(view) == atom.value;
}

bool Domains::set_by_bounds(Lit lit) {
  if (lit.atom() == 0) return lit == kTrueLit;
  const Atom& atom = problem_->atoms[lit.atom()];
  const View view{atom.var};
  if (atom.kind == Atom::Kind::AtLeast) {
    return lit.negated() ? set_max(view, atom.value - 1, kNoReason) : set_min(view, atom.value, kNoReason);
  }
  return lit.negated() ? remove(view, atom.value, kNoReason)
                       : keep({atom.var.index(), atom.value, atom.value});
}

bool Domains::keep(Range range) {
  if (is_narrow(range.variable)) {
    const Wide first = base(range.variable);
    return keep_bits(range.variable, bits_between(range.min - first, range.max - first));
  }
  const View view{Var::at(range.variable)};
  return set_min(view, range.min, kNoReason) && set_max(view, range.max, kNoReason);
}

bool Domains::exclude(Range range) {
  const View view{Var::at(range.variable)};
  if (range.min <= min(view)) return set_min(view, range.max + 1, kNoReason);
  if (range.max >= max(view)) return set_max(view, range.min - 1, kNoReason);
  return remove(view, range.min, kNoReason);
}

bool Domains::raise(Var var, Int value) {
  if (value > -lower(-var)) return false;
  const std::uint32_t variable = var.index();
  const Layout& layout = layouts_[variable];
  if (layout.mask_count == 0) {
    const Domain& domain = problem_->variables[variable].domain;
    if (var.negated()) {
      set_bounds(variable, least(variable), domain.has_holes() ? domain.at_most(-value) : -value);
    } else {
      set_bounds(variable, domain.has_holes() ? domain.at_least(value) : value, greatest(variable));
    }
    return true;
  }
  const auto place = static_cast<std::size_t>((var.negated() ? -value : value) - layout.base);
  const Mask beyond = var.negated() ? -bit_at(place) << 1U : bit_at(place) - 1;
  if (layout.mask_count == 1) return shrink(variable, bits(variable) & ~beyond);
  const std::size_t last = place / kMaskBits;
  auto at = static_cast<std::size_t>((var.negated() ? greatest(variable) : least(variable)) - layout.base) /
            kMaskBits;
  for (; at != last; var.negated() ? --at : ++at) drop_from_mask(variable, at, ~Mask{0});
  drop_from_mask(variable, last, beyond);
  return settle_broad(variable);
}

bool Domains::keep(std::uint32_t variable, Int base, Mask wanted) {
  const Layout& layout = layouts_[variable];
  if (layout.mask_count == 1) return keep_bits(variable, ~rebased(~wanted, layout.base - base));
  if (layout.mask_count == 0) {
    const View view{Var::at(variable)};
    const auto unwanted = [&](Int value) {
      return (bits_between(Wide{value} - base, Wide{value} - base) & ~wanted) != 0;
    };
    while (unwanted(min(view))) {
      if (!raise(view.var, min(view) + 1)) return false;
    }
    while (unwanted(max(view))) raise(-view.var, 1 - max(view));
    return true;
  }
  const Int place = base - layout.base;
  const Int first = std::max<Int>(place, 0) / kMaskBits;
  drop_from_mask(variable, static_cast<std::size_t>(first), rebased(~wanted, first * kMaskBits - place));
  if (place > first * kMaskBits && first + 1 < layout.mask_count) {
    drop_from_mask(variable, static_cast<std::size_t>(first + 1),
                   ~wanted >> ((first + 1) * kMaskBits - place));
  }
  return settle_broad(variable);
}

bool Domains::shrink(std::uint32_t variable, Mask kept) {
  if (kept == 0) return false;
  agenda_.announce_values(variable, bits(variable), kept);
  block_.edit_cell(variable)[2] = kept;
  set_bounds(variable, base(variable) + lowest_bit(kept), base(variable) + highest_bit(kept));
  return true;
}

void Domains::drop_from_mask(std::uint32_t variable, std::size_t mask, Mask unwanted) {
  const Mask dropped = masks(variable)[mask] & unwanted;
  if (dropped == 0) return;
  block_.edit(layouts_[variable].first_mask + mask) ^= dropped;
  block_.edit_cell(variable)[2] -= at_most_one_bit(dropped) ? 1 : count_bits(dropped);
}

bool Domains::settle_broad(std::uint32_t variable) {
  if (bits(variable) == 0) return false;
  const std::span<const Mask> kept = masks(variable);
  auto first = static_cast<std::size_t>(least(variable) - base(variable)) / kMaskBits;
  auto last = static_cast<std::size_t>(greatest(variable) - base(variable)) / kMaskBits;
  while (kept[first] == 0) ++first;
  while (kept[last] == 0) --last;
  set_bounds(variable, base(variable) + static_cast<Int>(first * kMaskBits + lowest_bit(kept[first])),
             base(variable) + static_cast<Int>(last * kMaskBits + highest_bit(kept[last])));
  return true;
}

[[gnu::always_inline]] inline void Domains::set_bounds(std::uint32_t variable, Int least, Int greatest) {
  Block::Word* cell = block_.edit_cell(variable);
  const bool min_rose = static_cast<Int>(cell[0]) != least;
  const bool max_fell = static_cast<Int>(cell[1]) != -greatest;
  cell[0] = static_cast<Block::Word>(least);
  cell[1] = static_cast<Block::Word>(-greatest);
  ++changes_;
  agenda_.announce(variable, min_rose, max_fell, least == greatest);
}

}  // namespace btlang
