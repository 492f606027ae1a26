// The inner loop of GroupWalk, compiled once for each instruction set. A round of propagation serves all the
// groups at once, with no branch that depends on the values.
#include "runtime/search/groups/group_loop.hpp"

#include <utility>

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/search/groups/group_loop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Unrolled, the arrays of vectors stay in registers.
#define BTLANG_UNROLL _Pragma("GCC unroll 4")

HWY_BEFORE_NAMESPACE();
namespace btlang::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<std::uint16_t>;
using Vector = hn::Vec<Tag>;

constexpr Tag kTag;
constexpr std::size_t kWidth = hn::MaxLanes(kTag);

template <std::size_t kLanes>
using Vectors = std::array<Vector, kLanes / kWidth>;

HWY_INLINE Vector load(const Segments::Row& row, std::size_t vector) {
  return hn::Load(kTag, &row[vector * kWidth]);
}
HWY_INLINE Vector all(unsigned value) { return hn::Set(kTag, static_cast<std::uint16_t>(value)); }
HWY_INLINE bool any(Vector lanes) { return !hn::AllTrue(kTag, lanes == hn::Zero(kTag)); }
HWY_INLINE Vector without_least(Vector sets) { return sets & (sets - all(1)); }
HWY_INLINE hn::Mask<Tag> is_single(Vector sets) { return without_least(sets) == hn::Zero(kTag); }
HWY_INLINE Vector if_single(Vector sets) { return hn::IfThenElseZero(is_single(sets), sets); }

#if HWY_TARGET != HWY_AVX2
// Highway 1.0 cannot permute 16-bit lanes.
template <std::size_t kCount>
HWY_INLINE Vector permute(Vector places, const std::array<Vector, kCount>& from) {
  const Vector low{_mm512_permutex2var_epi16(from[0].raw, places.raw, from[1].raw)};
  if constexpr (kCount == 2) {
    return low;
  } else {
    const Vector high{kCount == 3 ? _mm512_permutexvar_epi16(places.raw, from[2].raw)
                                  : _mm512_permutex2var_epi16(from[2].raw, places.raw, from.back().raw)};
    return hn::IfThenElse(hn::TestBit(places, all(2 * kWidth)), high, low);
  }
}
#endif

// For each lane of one vector, the lanes that it links to: by each link in turn, in each source in turn.
template <std::size_t kLinks, class... Sources>
HWY_INLINE auto follow(const Segments::Links<kLinks>& links, std::size_t vector, const Sources&... sources) {
  const std::array from{&sources...};
  std::array<Vector, kLinks * sizeof...(Sources)> found;
#if HWY_TARGET == HWY_AVX2
  BTLANG_UNROLL for (Vector& each : found) each = hn::Zero(kTag);
  const Segments::Shuffle* shuffles = links.routes[vector].shuffles.data();
  for (const std::uint32_t first_lane : links.routes[vector].first_lanes) {
    BTLANG_UNROLL for (std::size_t at = 0; at < found.size(); ++at) {
      const auto* lanes = reinterpret_cast<const std::uint16_t*>(from[at / kLinks]->data());
      found[at] |= hn::TableLookupBytesOr0(hn::LoadDup128(kTag, lanes + first_lane),
                                           hn::Load(kTag, shuffles[at % kLinks].data()));
    }
    shuffles += kLinks;
  }
#else
  BTLANG_UNROLL for (std::size_t at = 0; at < found.size(); ++at) {
    found[at] = permute(load(links.to[at % kLinks], vector), *from[at / kLinks]);
  }
#endif
  return found;
}

template <std::size_t kCellLanes, std::size_t kSegmentLanes, std::size_t kHomes, bool kHasOthers>
class Loop {
 public:
  static void run(const Segments& segments, GroupStack& stack, bool counting, Tally& tally, Work until) {
    Tally local = tally;
    while (stack.end != stack.bottom && local.work < until) {
      Cells cells;
      BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at) cells[at] =
          load(stack.cells[stack.end - 1], at);
      float share = stack.shares[--stack.end];
      bool consistent = true;
      if constexpr (kHasOthers) stack.others->pop(stack.end);
      while ((consistent = propagate(segments, cells, stack, local)) &&
             branch(segments, cells, share, stack)) {
        local.work += kWorkPerRound;
        if constexpr (kHasOthers) stack.others->push();
      }
      if constexpr (kHasOthers) consistent = consistent && stack.others->accepts(stack.cells[stack.end]);
      ++(consistent ? local.solutions : local.failures);
      if (consistent && !counting) break;
    }
    tally = local;
  }

 private:
  using Cells = Vectors<kCellLanes>;
  using PerSegment = Vectors<kSegmentLanes>;

  static constexpr Work kWorkPerRound =
      (kCellLanes * kSegmentLanes / 400 + 3 * kHomes) * (kWidth == 32 ? 1 : 5);
  static constexpr unsigned kScoreBits = 11;

  HWY_INLINE static bool propagate(const Segments& segments, Cells& cells, GroupStack& stack, Tally& tally) {
    ++tally.nodes;
    while (true) {
      tally.work += kWorkPerRound;
      Vector broken = hn::Zero(kTag);
      PerSegment banned;
      PerSegment last_places;
      study_segments(segments, cells, banned, last_places, broken);
      const Vector removed = prune_cells(segments, cells, banned, last_places, broken);
      if (any(broken)) return false;
      if (any(removed)) continue;
      if constexpr (!kHasOthers) return true;
      Segments::Row& row = stack.cells[stack.end];
      BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at)
          hn::Store(cells[at], kTag, &row[at * kWidth]);
      const OtherConstraints::Effect effect = stack.others->narrow(row, tally.work);
      if (effect != OtherConstraints::Effect::Narrowed) return effect == OtherConstraints::Effect::None;
      BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at) cells[at] = load(row, at);
    }
  }

  // Finds what each segment's open cells may not take, and what it must hold in the one cell that can.
  HWY_INLINE static void study_segments(const Segments& segments, const Cells& cells, PerSegment& banned,
                                        PerSegment& last_places, Vector& broken) {
    PerSegment present;
    PerSegment twice;
    PerSegment fixed;
    BTLANG_UNROLL for (std::size_t at = 0; at < present.size(); ++at) {
      const auto [first, second, third] = follow(segments.cells, at, cells);
      present[at] = hn::Or3(first, second, third);
      twice[at] = hn::OrAnd(first & second, first | second, third);
      fixed[at] = hn::Or3(if_single(first), if_single(second), if_single(third));
    }
    PerSegment held;
    BTLANG_UNROLL for (std::size_t at = 0; at < held.size(); ++at) {
      const Vector size = load(segments.sizes, at);
      const Vector count = hn::PopulationCount(present[at]);
      held[at] = hn::IfThenElse(count == size, present[at], fixed[at]);
      const auto mates = follow(segments.mates, at, present);
      BTLANG_UNROLL for (std::size_t side = 0; side < Segments::kMostSides; ++side) {
        held[at] |= hn::AndNot(mates[2 * side] | mates[2 * side + 1], load(segments.needed[side], at));
      }
      broken = hn::Or3(broken, hn::AndNot(present[at], held[at]), hn::SaturatedSub(size, count));
    }
    BTLANG_UNROLL for (std::size_t at = 0; at < held.size(); ++at) {
      const Vector size = load(segments.sizes, at);
      const Vector count = hn::PopulationCount(held[at]);
      Vector elsewhere = hn::Zero(kTag);
      BTLANG_UNROLL for (const Vector mate : follow(segments.mates, at, held)) elsewhere |= mate;
      banned[at] = hn::Or3(elsewhere, fixed[at], hn::IfThenElseZero(count == size, present[at] ^ held[at]));
      last_places[at] = hn::AndNot(twice[at], held[at]);
      broken = hn::Or3(broken, elsewhere & held[at], hn::SaturatedSub(count, size));
    }
  }

  // Returns the values that it removed.
  HWY_INLINE static Vector prune_cells(const Segments& segments, Cells& cells, const PerSegment& banned,
                                       const PerSegment& last_places, Vector& broken) {
    const Vector none = hn::Zero(kTag);
    Vector removed = none;
    BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at) {
      Vector unwanted = none;
      Vector needed = none;
      BTLANG_UNROLL for (std::size_t home = 0; home < kHomes; ++home) {
        const auto [bans, needs] = follow(segments.homes[home], at, banned, last_places);
        unwanted |= bans;
        needed |= needs;
      }
      const Vector before = cells[at];
      needed &= before;
      cells[at] = hn::IfThenElse(needed == none,
                                 hn::AndNot(hn::IfThenZeroElse(is_single(before), unwanted), before), needed);
      broken = hn::Or3(broken, without_least(needed), hn::IfThenElseZero(cells[at] == none, before));
      removed |= before ^ cells[at];
    }
    return removed;
  }

  // Gives the best open cell its least value and stacks the rest. False at a solution, which it stacks
  // instead.
  HWY_INLINE static bool branch(const Segments& segments, Cells& cells, float& share, GroupStack& stack) {
    const Cells ranks = rank_cells(segments, cells);
    Vector least = ranks[0];
    BTLANG_UNROLL for (const Vector rank : ranks) least = hn::Min(least, rank);
    least = hn::MinOfLanes(kTag, least);
    const unsigned ways = (hn::GetLane(least) >> kScoreBits) + 2;
    const bool solved = ways > 16;
    Vector chosen = all(UINT16_MAX);
    BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at) {
      chosen = hn::Min(chosen, hn::IfThenElse(ranks[at] == least, hn::Iota(kTag, at * kWidth), chosen));
    }
    chosen = hn::MinOfLanes(kTag, chosen) | all(solved ? UINT16_MAX : 0);
    BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at) {
      const hn::Mask<Tag> here = hn::Iota(kTag, at * kWidth) == chosen;
      const Vector rest = hn::IfThenElse(here, without_least(cells[at]), cells[at]);
      hn::Store(rest, kTag, &stack.cells[stack.end][at * kWidth]);
      cells[at] ^= hn::IfThenElseZero(here, rest);
    }
    if (solved) return false;
    const float whole = std::exchange(share, share / static_cast<float>(ways));
    stack.shares[stack.end++] = whole - share;
    return true;
  }

  // Fewest values first, and then most open cells in its groups. Fixed cells wrap around to come last.
  HWY_INLINE static Cells rank_cells(const Segments& segments, const Cells& cells) {
    Cells open;
    BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at) open[at] =
        hn::Min(without_least(cells[at]), all(1));
    PerSegment inside;
    BTLANG_UNROLL for (std::size_t at = 0; at < inside.size(); ++at) {
      inside[at] = hn::Zero(kTag);
      BTLANG_UNROLL for (const Vector cell : follow(segments.cells, at, open)) inside[at] += cell;
    }
    PerSegment around;
    BTLANG_UNROLL for (std::size_t at = 0; at < around.size(); ++at) {
      around[at] = hn::Zero(kTag);
      BTLANG_UNROLL for (const Vector mate : follow(segments.mates, at, inside)) around[at] += mate;
    }
    Cells ranks;
    BTLANG_UNROLL for (std::size_t at = 0; at < cells.size(); ++at) {
      ranks[at] = hn::ShiftLeft<kScoreBits>(hn::PopulationCount(cells[at])) - all((1U << kScoreBits) + 1);
      BTLANG_UNROLL for (std::size_t home = 0; home < kHomes; ++home) ranks[at] -=
          follow(segments.homes[home], at, around)[0];
    }
    return ranks;
  }
};

template <bool kHasOthers>
GroupLoop loop_for(const Segments& segments) {
  if (segments.cell_count >= 96 || segments.segment_count >= 64) return Loop<128, 128, 4, kHasOthers>::run;
  return segments.most_homes <= 2 ? Loop<96, 64, 2, kHasOthers>::run : Loop<96, 64, 4, kHasOthers>::run;
}

}  // namespace

GroupLoop prepare_loop(Segments& segments) {
  if (HWY_TARGET == HWY_AVX2) segments.plan_shuffles();
  return segments.is_everything ? loop_for<false>(segments) : loop_for<true>(segments);
}
#else
GroupLoop prepare_loop(Segments& /*segments*/) { return nullptr; }
#endif

}  // namespace btlang::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace btlang {

GroupLoop prepare_group_loop(Segments& segments, InstructionSet set) {
  return BTLANG_FOR_INSTRUCTION_SET(set, prepare_loop)(segments);
}

}  // namespace btlang
#endif
