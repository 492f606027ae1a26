// The inner loop of CoverWalk, compiled once for each instruction set.
#include "runtime/search/cover/cover_matrix.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/search/cover/cover_loop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace btlang::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<Lane, kLineLanes>;
using Vector = hn::Vec<Tag>;

template <class D>
HWY_INLINE std::uint32_t least_lane(D tag, hn::Vec<D> lanes) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if constexpr (sizeof(lanes) > 16) {
    const hn::Half<D> half;
    return least_lane(half, hn::Min(hn::LowerHalf(half, lanes), hn::UpperHalf(half, lanes)));
  } else {
    return hn::GetLane(hn::Vec<D>{_mm_minpos_epu16(lanes.raw)});
  }
#else
  return hn::GetLane(hn::MinOfLanes(tag, lanes));
#endif
}

// With kOneLine, for a state of one line, every loop over lines falls away.
template <bool kOneLine>
class Stepper {
 public:
  explicit Stepper(const CoverMatrix& matrix)
      : matrix_(&matrix),
        rows_(matrix.rows.data()),
        option_at_(matrix.option_at.data()),
        lines_(kOneLine ? 1 : matrix.lines),
        choice_bits_(kOneLine ? 5 : matrix.choice_bits) {}

  [[nodiscard]] std::uint32_t lines() const { return kOneLine ? 1 : lines_; }
  [[nodiscard]] std::uint32_t choice_bits() const { return kOneLine ? 5 : choice_bits_; }
  // What stands for the number of options of a closed choice.
  [[nodiscard]] std::uint32_t closed() const { return UINT16_MAX >> choice_bits(); }

  HWY_INLINE std::uint16_t next_option(CoverNode& node, Line* state) const {
    while (!kOneLine && node.untried == 0) node.untried = lane_at(state, node.lane += kLineLanes);
    const std::uint16_t option = option_at_[node.lane * kLaneBits + lowest_bit(node.untried)];
    node.untried &= node.untried - 1;
    --node.left;
    return option;
  }

  // Returns the least, over all choices, of the number of options followed by the choice's own number.
  HWY_INLINE std::uint32_t take(const Line* state, std::uint16_t option, Line* child) const {
    const Tag tag;
    const Line* row = rows_ + std::size_t{option} * lines();
    const std::size_t groups = kOneLine ? 1 : matrix_->heights.size();
    const Vector most = hn::Set(tag, static_cast<Lane>(closed()));
    Vector numbers = hn::Iota(tag, static_cast<Lane>(-(1U << choice_bits())));
    Vector least = hn::Set(tag, UINT16_MAX);
    for (std::size_t group = 0, first = 0; group < groups; ++group) {
      const std::size_t end = kOneLine ? 1 : first + matrix_->heights[group];
#pragma GCC unroll 4
      for (std::size_t part = 0; part < kLineLanes; part += hn::Lanes(tag)) {
        Vector bits = hn::Zero(tag);
        std::size_t line = first;
        do {
          const Vector kept =
              hn::And(hn::Load(tag, &state[line].lanes[part]), hn::Load(tag, &row[line].lanes[part]));
          hn::Store(kept, tag, &child[line].lanes[part]);
          bits = hn::Add(bits, hn::PopulationCount(kept));
        } while (++line < end);
        if (!kOneLine) bits = hn::Min(bits, most);
        least = hn::Min(least, hn::Add(hn::ShiftLeftSame(bits, static_cast<int>(choice_bits())), numbers));
        numbers = hn::Add(numbers, hn::Set(tag, static_cast<Lane>(hn::Lanes(tag))));
      }
      first = end;
    }
    return least_lane(tag, least);
  }

  HWY_INLINE void open(CoverNode& node, Line* state, std::uint32_t narrowest) const {
    const std::uint32_t choice = narrowest & ((1U << choice_bits()) - 1);
    node.lane = kOneLine ? choice : matrix_->first_lane[choice];
    node.untried = lane_at(state, node.lane) & ~kOpenBit;
    node.left = static_cast<std::uint16_t>(narrowest >> choice_bits());
    if (!kOneLine && HWY_UNLIKELY(node.left == closed() - 1))
      node.left = matrix_->options_left(state, choice);
    node.share *=
        kInverses[kOneLine ? node.left % kLaneBits : std::min<std::size_t>(node.left, kInverses.size() - 1)];
  }

 private:
  static constexpr auto kInverses = [] {
    std::array<float, 256> inverses{};
    for (std::size_t count = 1; count < inverses.size(); ++count)
      inverses[count] = 1 / static_cast<float>(count);
    return inverses;
  }();

  const CoverMatrix* matrix_;
  const Line* rows_;
  const std::uint16_t* option_at_;
  std::uint32_t lines_;
  std::uint32_t choice_bits_;
};

// A step has no branch that depends on the search. The last child of a node takes its place.
template <bool kOneLine, bool kCounting>
void run_rounds(CoverStacks& stacks, std::uint64_t rounds, Tally& tally) {
  const Stepper<kOneLine> stepper(*stacks.matrix);
  const CoverStacks local = stacks;
  std::uint64_t steps = 0;
  std::uint64_t solutions = 0;
  std::uint64_t failures = 0;
  for (bool ended = false; !ended && rounds-- != 0; steps += local.stacks.size()) {
    for (Stack& stack : local.stacks) {
      const std::uint32_t top = stack.end - 1;
      CoverNode node = local.nodes[top];
      Line* state = local.states + std::size_t{top} * stepper.lines();
      const std::uint16_t option = stepper.next_option(node, state);
      local.nodes[top] = node;
      const std::uint32_t child = top + (node.left != 0 ? 1 : 0);
      Line* child_state = local.states + std::size_t{child} * stepper.lines();
      const std::uint32_t narrowest = stepper.take(state, option, child_state);
      const std::uint32_t count = narrowest >> stepper.choice_bits();
      if constexpr (!kCounting) {
        local.path[node.depth++] = option;
        stacks.solution_depth = node.depth;
        ended = count == stepper.closed();
      }
      stepper.open(node, child_state, narrowest);
      local.nodes[child] = node;
      // As comparisons, the compiler would make these two into branches.
      const std::uint32_t solved = (count + 1) >> (kLaneBits - stepper.choice_bits());
      const std::uint32_t failed = (count - 1) >> 31U;
      solutions += solved;
      failures += failed;
      stack.end = child + 1 - solved - failed;
      if (HWY_UNLIKELY(stack.end == stack.bottom)) ended = true;
    }
  }
  tally += {0, steps, failures, solutions};
}

}  // namespace

void run_stacks(CoverStacks& stacks, std::uint64_t rounds, Tally& tally) {
  const bool counting = stacks.path == nullptr;
  if (stacks.matrix->lines == 1) {
    (counting ? run_rounds<true, true> : run_rounds<true, false>)(stacks, rounds, tally);
  } else {
    (counting ? run_rounds<false, true> : run_rounds<false, false>)(stacks, rounds, tally);
  }
}

}  // namespace btlang::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace btlang {

CoverLoop cover_loop_for(InstructionSet set) { return BTLANG_FOR_INSTRUCTION_SET(set, run_stacks); }

}  // namespace btlang
#endif
