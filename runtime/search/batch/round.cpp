// The inner loops of BatchWalk, compiled once for each instruction set.
#include "runtime/search/batch/round.hpp"

#include "runtime/model/meaning.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/search/batch/round.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/vector_machine/arithmetic_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace btlang::batch::HWY_NAMESPACE {
namespace {

using namespace vector_machine::HWY_NAMESPACE;

using Tag = hn::CappedTag<Lane, kWidestVector>;
using SignedTag = hn::RebindToSigned<Tag>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr SignedTag kSignedTag;
constexpr std::uint32_t kWidth = hn::MaxLanes(kTag);

HWY_INLINE Vector load(const Lane* lanes) { return hn::Load(kTag, lanes); }
HWY_INLINE void store(Vector vector, Lane* lanes) { hn::Store(vector, kTag, lanes); }
HWY_INLINE Vector all(Lane lane) { return hn::Set(kTag, lane); }

// The numbers of the chosen lanes, packed together.
template <class D>
HWY_INLINE hn::Vec<D> lanes_chosen(D tag, hn::Mask<D> chosen) {
  if constexpr (hn::MaxLanes(D()) > 8) {
    return hn::Compress(hn::Iota(tag, 0), chosen);
  } else {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, chosen, bits.data());
    return chosen_lanes(tag, bits[0]);
  }
}

class Pass {
 public:
  Pass(Round& round, Lane* rejected)
      : round_(&round), columns_(round.columns), rejected_(rejected), nodes_(round.nodes) {}

  HWY_INLINE void run() const {
    if (round_->opens_window) open_window();
    choose();
    for (const Instruction& step : round_->level->instructions) work_out(step);
    carry_down();
  }

  [[nodiscard]] HWY_INLINE Lane* column(Column name) const { return columns_[name].data(); }

  template <class Visit>
  HWY_INLINE void for_each_vector(Visit visit) const {
#pragma GCC unroll 2
    for (std::size_t at = 0, end = nodes_; at < end; at += kWidth) visit(at);
  }

 private:
  HWY_INLINE void open_window() const {
    Lane* const untried = column(round_->level->untried);
    const Vector values = all(round_->window.values);
    const Vector nodes = all(nodes_);
    for_each_vector(
        [&](std::size_t at) { store(hn::IfThenElseZero(hn::Iota(kTag, at) < nodes, values), untried + at); });
    for (const Level::Exclusion exclusion : round_->level->exclusions) {
      const Lane* const marks = column(exclusion.marks);
      const int down = std::max(exclusion.shift, 0);
      const int up = std::max(-exclusion.shift, 0);
      for_each_vector([&](std::size_t at) {
        store(
            hn::AndNot(hn::ShiftLeftSame(hn::ShiftRightSame(load(marks + at), down), up), load(untried + at)),
            untried + at);
      });
    }
  }

  // A lone bit's place is the exponent of the float that it converts to.
  HWY_INLINE void choose() const {
    constexpr int kExponentBias = 127;
    Lane* const untried = column(round_->level->untried);
    Lane* const chosen = column(round_->level->chosen);
    Lane* const rejected = rejected_;
    const Vector base = all(static_cast<Lane>(round_->window.base - kExponentBias));
    Vector left = all(0);
    for_each_vector([&](std::size_t at) {
      const Vector values = load(untried + at);
      const Vector rest = values & (values - all(1));
      const Vector as_float =
          hn::BitCast(kTag, hn::ConvertTo(hn::RebindToFloat<Tag>(), as_signed(values ^ rest)));
      store(hn::ShiftRight<24>(as_float + as_float) + base, chosen + at);
      store(hn::VecFromMask(kTag, values == all(0)), rejected + at);
      store(rest, untried + at);
      left |= rest;
    });
    round_->has_untried = !hn::AllTrue(kTag, left == all(0));
  }

  template <class Fault>
  HWY_INLINE void reject(const Instruction& step, Fault fault) const {
    const Lane* const a = column(step.a);
    const Lane* const b = column(step.b);
    Lane* const rejected = rejected_;
    for_each_vector([&](std::size_t at) {
      store(load(rejected + at) | fault(load(a + at) - load(b + at)), rejected + at);
    });
  }

  HWY_INLINE void work_out(const Instruction& step) const {
    const Vector m = all(static_cast<Lane>(step.m));
    const Vector k = all(static_cast<Lane>(step.k));
    switch (step.code) {
      case Code::Lookup:
        return fill(kTag, *this, step,
                    [&, table = &round_->rules->tables[step.m], last = as_signed(all(step.d - 1))](
                        Vector a, Vector, std::size_t) {
                      return hn::GatherIndex(kSignedTag, table,
                                             hn::Min(hn::Max(as_signed(a + k), hn::Zero(kSignedTag)), last));
                    });
      case Code::Evaluate: return evaluate(step);
      case Code::KeepWithin:
        return reject(step, [&](Vector difference) { return excess(difference + k, m); });
      case Code::KeepOutside:
        return reject(step, [&](Vector difference) {
          return hn::VecFromMask(kTag, excess(difference + k, m) == all(0));
        });
      case Code::Mark:
        return fill(kTag, *this, step, [&, rejected = rejected_](Vector marks, Vector value, std::size_t at) {
          const Vector place = (value + k) & all(kLaneBits - 1);
          const Vector bit = hn::IfThenElseZero(place == value + k, all(1) << place) & m;
          store(load(rejected + at) | (marks & bit), rejected + at);
          return marks | bit;
        });
      default: return run_arithmetic(kTag, *this, step);
    }
  }

  HWY_INLINE void evaluate(const Instruction& step) const {
    const Terms& terms = round_->rules->model->terms;
    const Term term{static_cast<std::uint32_t>(step.k)};
    for (std::uint32_t at = 0; at < nodes_; ++at) {
      if (rejected_[at] != 0) continue;
      const std::array<Int, 2> operands{static_cast<std::int32_t>(column(step.a)[at]),
                                        static_cast<std::int32_t>(column(step.b)[at])};
      column(step.out)[at] = static_cast<Lane>(meaning(terms, terms.op(term), operands, terms.numbers(term)));
    }
  }

  // Lists the vectors that have a child first, so that the others cost no more than that.
  HWY_INLINE void carry_down() const {
    struct Move {
      std::uint32_t from;
      std::uint32_t to;
    };
    std::array<Move, kBatch / kWidth + 1> moves;
    Lanes orders;
    std::size_t count = 0;
    std::uint32_t children = round_->child_count;
    for (std::uint32_t at = 0; at < nodes_; at += kWidth) {
      const auto kept = load(rejected_ + at) == all(0);
      const auto more = static_cast<std::uint32_t>(hn::CountTrue(kTag, kept));
      store(lanes_chosen(kTag, kept), &orders[count * kWidth]);
      moves[count] = {at, children};
      count += more != 0 ? 1 : 0;
      children += more;
    }
    round_->child_count = children;
    if (count == 0) return;
    Lanes* target = round_->children;
    for (const Column carried : round_->level->carried) {
      const Lane* const from = column(carried);
      Lane* const to = (target++)->data();
      for (std::size_t at = 0; at < count; ++at) {
        const auto order = hn::IndicesFromVec(kTag, load(&orders[at * kWidth]));
        hn::StoreU(hn::TableLookupLanes(load(from + moves[at].from), order), kTag, to + moves[at].to);
      }
    }
  }

  Round* round_;
  Lanes* columns_;
  Lane* rejected_;  // Not 0 for a node that has no child in this round.
  std::uint32_t nodes_;
};

}  // namespace

void run_round(Round& round) {
  Lanes rejected;
  Pass(round, rejected.data()).run();
}

}  // namespace btlang::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace btlang::batch {

RoundLoop round_loop_for(InstructionSet set) { return BTLANG_FOR_INSTRUCTION_SET(set, run_round); }

}  // namespace btlang::batch
#endif
