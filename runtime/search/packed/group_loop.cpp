// The inner loop of GroupWalk. It keeps every domain in registers, and a round of propagation serves all the
// groups at once, without a branch. It is written for AVX-512, as Highway 1.0 cannot permute 16-bit lanes.
#include "runtime/search/packed/group_loop.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

#include <cstdlib>
#include <utility>

#define BTLANG_AVX512 gnu::target("avx512f,avx512bw,avx512vl,avx512dq,avx512bitalg,bmi")
#define BTLANG_AVX512_INLINE [[BTLANG_AVX512, gnu::always_inline]] inline
#define BTLANG_UNROLL _Pragma("GCC unroll 4")

namespace btlang {
namespace {

using Vector = long long __attribute__((vector_size(64)));
using Row = Segments::Row;

template <std::size_t kCount>
using Vectors = std::array<Vector, kCount>;

constexpr std::size_t kVectorLanes = 32;
constexpr int kMajority = 0xE8;

BTLANG_AVX512_INLINE Vector load(const Row& row, std::size_t vector) {
  return _mm512_load_si512(&row[vector * kVectorLanes]);
}
BTLANG_AVX512_INLINE Vector all(int value) { return _mm512_set1_epi16(static_cast<short>(value)); }
BTLANG_AVX512_INLINE Vector sizes_of(Vector sets) { return _mm512_popcnt_epi16(sets); }
BTLANG_AVX512_INLINE Vector without_least(Vector sets) { return sets & _mm512_sub_epi16(sets, all(1)); }
BTLANG_AVX512_INLINE __mmask32 is_single(Vector sets) {
  return _mm512_cmpeq_epi16_mask(sizes_of(sets), all(1));
}

template <std::size_t kCount>
BTLANG_AVX512_INLINE Vector gather(const Vectors<kCount>& from, const Row& places, std::size_t vector) {
  const Vector lanes = load(places, vector);
  const Vector low = _mm512_permutex2var_epi16(from[0], lanes, from[1]);
  if constexpr (kCount == 2) {
    return low;
  } else {
    const Vector high = kCount == 3 ? _mm512_permutexvar_epi16(lanes, from[2])
                                    : _mm512_permutex2var_epi16(from[2], lanes, from.back());
    return _mm512_mask_mov_epi16(low, _mm512_test_epi16_mask(lanes, all(2 * kVectorLanes)), high);
  }
}

BTLANG_AVX512_INLINE int least_lane(Vector lanes) {
  const __m256i half = _mm256_min_epu16(_mm512_maskz_extracti64x4_epi64(0xF, lanes, 0),
                                        _mm512_maskz_extracti64x4_epi64(0xF, lanes, 1));
  return _mm_extract_epi16(
      _mm_minpos_epu16(_mm_min_epu16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1))), 0);
}

template <std::size_t kCellVectors, std::size_t kSegmentVectors, std::size_t kHomes>
class Loop {
 public:
  [[BTLANG_AVX512]] static void run(const Segments& segments, GroupStack& stack, bool counting, Tally& tally,
                                    Work until) {
    Tally local = tally;
    while (stack.end != stack.bottom && local.work < until) {
      Cells cells;
      BTLANG_UNROLL for (std::size_t at = 0; at < kCellVectors; ++at) cells[at] =
          load(stack.cells[stack.end - 1], at);
      float share = stack.shares[--stack.end];
      bool consistent = true;
      while ((consistent = propagate(segments, cells, local)) && branch(segments, cells, share, stack))
        local.work += kWorkPerRound;
      ++(consistent ? local.solutions : local.failures);
      if (consistent && !counting) break;
    }
    tally = local;
  }

 private:
  using Cells = Vectors<kCellVectors>;
  using PerSegment = Vectors<kSegmentVectors>;

  static constexpr Work kWorkPerRound = 2 * kCellVectors * kSegmentVectors + 2 * kHomes;

  BTLANG_AVX512_INLINE static bool propagate(const Segments& segments, Cells& cells, Tally& tally) {
    ++tally.nodes;
    while (true) {
      tally.work += kWorkPerRound;
      Vector broken{};
      PerSegment banned;
      PerSegment last_places;
      study_segments(segments, cells, banned, last_places, broken);
      const Vector changed = prune_cells(segments, cells, banned, last_places, broken);
      if (_mm512_test_epi16_mask(broken, broken) != 0) return false;
      if (_mm512_test_epi16_mask(changed, changed) == 0) return true;
    }
  }

  // Finds, for each segment, what its open cells may not take, and what it must hold in the one cell that
  // can.
  BTLANG_AVX512_INLINE static void study_segments(const Segments& segments, const Cells& cells,
                                                  PerSegment& banned, PerSegment& last_places,
                                                  Vector& broken) {
    PerSegment present;
    PerSegment twice;
    PerSegment fixed;
    BTLANG_UNROLL for (std::size_t at = 0; at < kSegmentVectors; ++at) {
      const Vector first = gather(cells, segments.cells[0], at);
      const Vector second = gather(cells, segments.cells[1], at);
      const Vector third = gather(cells, segments.cells[2], at);
      present[at] = first | second | third;
      twice[at] = _mm512_ternarylogic_epi32(first, second, third, kMajority);
      fixed[at] = _mm512_maskz_mov_epi16(is_single(first), first) |
                  _mm512_maskz_mov_epi16(is_single(second), second) |
                  _mm512_maskz_mov_epi16(is_single(third), third);
    }
    PerSegment held;
    BTLANG_UNROLL for (std::size_t at = 0; at < kSegmentVectors; ++at) {
      const Vector size = load(segments.sizes, at);
      held[at] =
          _mm512_mask_mov_epi16(fixed[at], _mm512_cmpeq_epi16_mask(sizes_of(present[at]), size), present[at]);
      BTLANG_UNROLL for (std::size_t side = 0; side < Segments::kMostSides; ++side) {
        const Vector elsewhere =
            gather(present, segments.mates[2 * side], at) | gather(present, segments.mates[2 * side + 1], at);
        held[at] |= load(segments.needed[side], at) & ~elsewhere;
      }
      broken |= (held[at] & ~present[at]) | _mm512_subs_epu16(size, sizes_of(present[at]));
    }
    BTLANG_UNROLL for (std::size_t at = 0; at < kSegmentVectors; ++at) {
      const Vector size = load(segments.sizes, at);
      Vector elsewhere{};
      BTLANG_UNROLL for (const Row& mate : segments.mates) elsewhere |= gather(held, mate, at);
      const __mmask32 full =
          _mm512_mask_cmpeq_epi16_mask(_mm512_test_epi16_mask(size, size), sizes_of(held[at]), size);
      banned[at] = elsewhere | fixed[at] | _mm512_maskz_mov_epi16(full, ~held[at]);
      last_places[at] = held[at] & ~twice[at];
      broken |= (elsewhere & held[at]) | _mm512_subs_epu16(sizes_of(held[at]), size);
    }
  }

  // Returns the values that it removed.
  BTLANG_AVX512_INLINE static Vector prune_cells(const Segments& segments, Cells& cells,
                                                 const PerSegment& banned, const PerSegment& last_places,
                                                 Vector& broken) {
    Vector changed{};
    BTLANG_UNROLL for (std::size_t at = 0; at < kCellVectors; ++at) {
      Vector unwanted{};
      Vector needed{};
      BTLANG_UNROLL for (std::size_t home = 0; home < kHomes; ++home) {
        unwanted |= gather(banned, segments.homes[home], at);
        needed |= gather(last_places, segments.homes[home], at);
      }
      const Vector before = cells[at];
      needed &= before;
      const Vector kept = before & ~_mm512_maskz_mov_epi16(~is_single(before), unwanted);
      cells[at] = _mm512_mask_mov_epi16(kept, _mm512_test_epi16_mask(needed, needed), needed);
      broken |= without_least(needed) |
                _mm512_maskz_mov_epi16(_mm512_testn_epi16_mask(cells[at], cells[at]), before);
      changed |= before ^ cells[at];
    }
    return changed;
  }

  // Gives the best open cell its least value, and stacks the rest. False at a solution, which it stacks
  // instead.
  BTLANG_AVX512_INLINE static bool branch(const Segments& segments, Cells& cells, float& share,
                                          GroupStack& stack) {
    const Cells ranks = rank_cells(segments, cells);
    Vector least = ranks[0];
    BTLANG_UNROLL for (std::size_t at = 1; at < kCellVectors; ++at) least =
        _mm512_min_epu16(least, ranks[at]);
    const int best = least_lane(least);
    const int ways = (best >> kScoreBits) + 2;
    const bool solved = ways > 16;
    std::uint32_t allowed = solved ? 0 : UINT32_MAX;
    BTLANG_UNROLL for (std::size_t at = 0; at < kCellVectors; ++at) {
      const std::uint32_t equal = _mm512_cmpeq_epi16_mask(ranks[at], all(best)) & allowed;
      allowed &= equal == 0 ? UINT32_MAX : 0;
      const Vector rest = _mm512_mask_mov_epi16(cells[at], equal & -equal, without_least(cells[at]));
      _mm512_store_si512(&stack.cells[stack.end][at * kVectorLanes], rest);
      cells[at] = _mm512_mask_mov_epi16(cells[at], equal & -equal, cells[at] ^ rest);
    }
    if (solved) return false;
    const float whole = std::exchange(share, share / static_cast<float>(ways));
    stack.shares[stack.end++] = whole - share;
    return true;
  }

  static constexpr int kScoreBits = 11;

  // Fewest values first, and then most left to decide in its groups. Fixed cells wrap around to come last.
  BTLANG_AVX512_INLINE static Cells rank_cells(const Segments& segments, const Cells& cells) {
    static const int mode = getenv("MODE") ? atoi(getenv("MODE")) : 0;
    static const Row table = [] {
      Row r{};
      const char* t = getenv("TAB") ? getenv("TAB") : "0011111111";
      for (int i = 0; t[i]; ++i) r[i] = t[i] - '0';
      return r;
    }();
    Cells weights;
    BTLANG_UNROLL for (std::size_t at = 0; at < kCellVectors; ++at) weights[at] =
        _mm512_permutexvar_epi16(sizes_of(cells[at]), load(table, 0));
    PerSegment own{};
    BTLANG_UNROLL for (std::size_t at = 0; at < kSegmentVectors; ++at) {
      if (mode >= 1) {
        Vector any{};
        BTLANG_UNROLL for (const Row& cell : segments.cells) {
          const Vector m = gather(cells, cell, at);
          any |= _mm512_maskz_mov_epi16(~is_single(m), m);
        }
        own[at] = any;
        continue;
      }
      BTLANG_UNROLL for (const Row& cell : segments.cells) own[at] =
          _mm512_add_epi16(own[at], gather(weights, cell, at));
    }
    PerSegment around{};
    BTLANG_UNROLL for (std::size_t at = 0; at < kSegmentVectors; ++at) {
      if (mode == 2) {
        BTLANG_UNROLL for (const Row& mate : segments.mates) around[at] =
            _mm512_add_epi16(around[at], sizes_of(own[at] & gather(own, mate, at)));
        continue;
      }
      BTLANG_UNROLL for (const Row& mate : segments.mates) around[at] =
          _mm512_add_epi16(around[at], gather(own, mate, at));
    }
    Cells ranks;
    BTLANG_UNROLL for (std::size_t at = 0; at < kCellVectors; ++at) {
      ranks[at] =
          _mm512_sub_epi16(_mm512_slli_epi16(sizes_of(cells[at]), kScoreBits), all((1 << kScoreBits) + 1));
      BTLANG_UNROLL for (std::size_t home = 0; home < kHomes; ++home) {
        if (mode == 1) {
          for (const Row& mate : segments.mates) {
            PerSegment theirs;
            for (std::size_t s = 0; s < kSegmentVectors; ++s) theirs[s] = gather(own, mate, s);
            ranks[at] =
                _mm512_sub_epi16(ranks[at], sizes_of(cells[at] & gather(theirs, segments.homes[home], at)));
          }
          continue;
        }
        ranks[at] = _mm512_sub_epi16(ranks[at], gather(around, segments.homes[home], at));
      }
    }
    return ranks;
  }
};

}  // namespace

GroupLoop group_loop_for(const Segments& segments, InstructionSet set) {
  if (set < InstructionSet::Avx512) return nullptr;
  if (segments.cell_count >= 3 * kVectorLanes) return Loop<4, 4, 4>::run;
  if (segments.segment_count >= 2 * kVectorLanes) return Loop<3, 4, 4>::run;
  return segments.most_homes <= 2 ? Loop<3, 2, 2>::run : Loop<3, 2, 4>::run;
}

}  // namespace btlang

#else

namespace btlang {

GroupLoop group_loop_for(const Segments& /*segments*/, InstructionSet /*set*/) { return nullptr; }

}  // namespace btlang

#endif
