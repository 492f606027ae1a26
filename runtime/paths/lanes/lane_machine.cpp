#include "runtime/paths/lanes/lane_machine.hpp"

#include "runtime/model/meaning.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/paths/lanes/lane_machine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/vector_machine/arithmetic_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace btlang::paths::HWY_NAMESPACE {
namespace {

using namespace vector_machine::HWY_NAMESPACE;

using Tag = hn::CappedTag<Word, 8>;
using SignedTag = hn::RebindToSigned<Tag>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr SignedTag kSignedTag;
constexpr std::size_t kWidth = hn::MaxLanes(kTag);

HWY_INLINE Vector load(const Word* lanes) { return hn::LoadU(kTag, lanes); }
HWY_INLINE Vector all(Word word) { return hn::Set(kTag, word); }

HWY_INLINE auto lanes_in(Word mask, std::size_t lane) {
  const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(mask >> lane & first_lanes(kWidth))};
  return hn::LoadMaskBits(kTag, bits.data());
}

// Packs the chosen ones of `count` lanes together. It may write kWidth words past them.
template <class Lanes>
HWY_INLINE void compress(Word chosen, std::size_t count, Word* to, Lanes lanes_at) {
  for (std::size_t lane = 0; lane < count; lane += kWidth, chosen >>= kWidth) {
    const Word bits = chosen & first_lanes(kWidth);
#if HWY_TARGET == HWY_AVX3_DL
    hn::StoreU(Vector{_mm512_maskz_compress_epi64(static_cast<__mmask8>(bits), lanes_at(lane).raw)}, kTag,
               to);
#else
    hn::StoreU(hn::TableLookupLanes(lanes_at(lane), hn::IndicesFromVec(kTag, chosen_lanes(kTag, bits))), kTag,
               to);
#endif
    to += hwy::PopCount(bits);
  }
}

// Right for the places inside the run. Multiplying whole words would take three times as long.
HWY_INLINE Vector shifts_in(const FieldRun& run, Vector places) {
#if HWY_TARGET == HWY_SCALAR
  return places * all(run.width()) + all(run.first.shift);
#else
  const hn::Repartition<std::uint32_t, Tag> halves;
  return hn::MulEven(hn::BitCast(halves, places), hn::BitCast(halves, all(run.width()))) +
         all(run.first.shift);
#endif
}

HWY_INLINE std::size_t nearest_key(Word key, std::size_t size) {
  return static_cast<std::size_t>(std::clamp<Int>(static_cast<Int>(key), 0, static_cast<Int>(size) - 1));
}

// One run of a program. Where most lanes are in use, it is quicker to take them all in straight code.
template <bool kTakesAllLanes>
class Pass {
 public:
  Pass(LaneMachine::Memory& memory, const Word* states, std::size_t count)
      : memory_(&memory),
        program_(&memory.program),
        registers_(memory.registers.data()),
        masks_(memory.masks.data()),
        fields_(memory.program.layout->fields().data()),
        words_(memory.program.layout->words()),
        count_(count),
        active_(first_lanes(count)) {
    if (words_ == 1) std::copy_n(states, count, column(LaneProgram::state_word(0)));
    for (std::size_t word = 0; words_ > 1 && word < words_; ++word) {
      Word* const lanes = column(LaneProgram::state_word(word));
      for (std::size_t lane = 0; lane < count; ++lane) lanes[lane] = states[lane * words_ + word];
    }
  }

  HWY_INLINE void run(std::uint32_t first_source, Successors* successors) {
    const Instruction* const end = program_->instructions.data() + program_->instructions.size();
    for (const Instruction* next = program_->instructions.data(); next != end; ++next) {
      if (next->code == Code::Begin) {
        active_ = masks_[next->c] & first_lanes(count_);
        if (active_ == 0) next += next->k;
      } else if (next->code == Code::Emit) {
        emit(*next, first_source, *successors);
      } else {
        work_out(*next);
      }
    }
  }

  [[nodiscard]] HWY_INLINE Word* column(Register name) const { return registers_[name].lanes.data(); }

  template <class Visit>
  HWY_INLINE void for_each_vector(Visit visit) const {
    const std::size_t count = kTakesAllLanes ? kLanes : count_;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < count; lane += kWidth) visit(lane);
  }

 private:
  [[nodiscard]] HWY_INLINE const std::uint32_t* listed(const Instruction& step) const {
    return program_->lists.data() + step.b;
  }

  template <class Test>
  HWY_INLINE void decide(const Instruction& step, Mask out, Test test) const {
    const Word* const a = column(step.a);
    const Word* const b = column(step.b);
    Word mask = 0;
    for_each_vector([&](std::size_t lane) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(kTag, test(load(a + lane), load(b + lane)), bits.data());
      mask |= Word{bits[0]} << lane;
    });
    set_mask(out, mask);
  }

  HWY_INLINE void set_mask(Mask name, Word mask) const {
    masks_[name] = mask;
    masks_[negated(name)] = ~mask;
  }

  template <class Result>
  HWY_INLINE void fill_active(const Instruction& step, Result result) const {
    const Word* const keys = column(step.a);
    Word* const out = column(step.out);
    for (Word lanes = active_; lanes != 0; lanes &= lanes - 1) {
      const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(lanes);
      out[lane] = static_cast<Word>(result(keys[lane], lane));
    }
  }

  HWY_INLINE void work_out(const Instruction& step) const {
    const Vector m = all(step.m);
    const Vector k = all(step.k);
    switch (step.code) {
      case Code::AddIf:
        return fill(kTag, *this, step, [&, mask = masks_[step.c]](Vector a, Vector, std::size_t lane) {
          return a + hn::IfThenElseZero(lanes_in(mask, lane), all(1));
        });
      case Code::Select:
        return fill(kTag, *this, step, [mask = masks_[step.c]](Vector a, Vector b, std::size_t lane) {
          return hn::IfThenElse(lanes_in(mask, lane), a, b);
        });
      case Code::ReadRun: return read_run(step);
      case Code::StoreRun: return store_run(step);
      case Code::Match: return decide(step, step.out, [&](Vector a, Vector) { return (a & m) == k; });
      case Code::Within:
        return decide(step, negated(step.out), [&](Vector a, Vector b) { return m < a - b - k; });
      case Code::All: return conjoin(step);
      case Code::Lookup: return look_up(step);
      case Code::Read: return read(step);
      case Code::Pick:
        return fill_active(step, [&, items = listed(step)](Word key, std::size_t lane) {
          return column(items[nearest_key(key, step.c)])[lane];
        });
      case Code::Store: return store(step);
      case Code::Evaluate: return evaluate(step);
      default: return run_arithmetic(kTag, *this, step);
    }
  }

  HWY_INLINE void read_run(const Instruction& step) const {
    const FieldRun run = program_->runs[step.k];
    const Word* const words = column(LaneProgram::state_word(run.first.word));
    const auto first_key = as_signed(all(run.first_key));
    const auto last_key = as_signed(all(run.first_key + run.count - 1));
    const auto lowest_key =
        hn::Set(kSignedTag, run.first_key == 0 ? INT64_MIN : static_cast<Int>(run.first_key));
    fill(kTag, *this, step, [&](Vector earlier, Vector key, std::size_t lane) {
      const auto place = hn::BitCast(kTag, hn::Min(hn::Max(as_signed(key), first_key), last_key) - first_key);
      const Vector value =
          ((load(words + lane) >> shifts_in(run, place)) & all(run.first.mask)) + all(run.first.min);
      return hn::IfThenElse(as_signed(key) < lowest_key, as_signed(earlier), as_signed(value));
    });
  }

  HWY_INLINE void store_run(const Instruction& step) const {
    const FieldRun run = program_->runs[step.k];
    const Word* const values = column(step.d);
    fill(kTag, *this, step, [&, mask = masks_[step.c]](Vector word, Vector key, std::size_t lane) {
      const Vector place = key - all(run.first_key);
      const Vector shifts = shifts_in(run, place) & all(kWordBits - 1);
      const Vector changes =
          ((word >> shifts) ^ (load(values + lane) - all(run.first.min))) & all(run.first.mask);
      return hn::IfThenElse(hn::And(lanes_in(mask, lane), place < all(run.count)), word ^ (changes << shifts),
                            word);
    });
  }

  HWY_INLINE void conjoin(const Instruction& step) const {
    Word mask = ~Word{0};
#pragma GCC unroll 4
    for (const Mask part : std::span(listed(step), step.c)) mask &= masks_[part];
    set_mask(step.out, mask);
  }

  HWY_INLINE void look_up(const Instruction& step) const {
    const ConstantTable& table = *program_->tables[step.c];
    const auto last = as_signed(all(table.size() - 1));
    fill(kTag, *this, step, [&](Vector key, Vector, std::size_t) {
      return hn::Min(hn::Max(as_signed(key), hn::Zero(kSignedTag)), last);
    });
    const auto from = [lanes = column(step.out), count = count_](auto entries) {
#pragma GCC unroll 8
      for (Word& lane : std::span(lanes, count)) lane = static_cast<Word>(entries[lane]);
    };
    table.bytes().empty() ? from(table.values()) : from(table.bytes());
  }

  HWY_INLINE void read(const Instruction& step) const {
    fill_active(step, [this, variables = listed(step), count = step.c](Word key, std::size_t lane) {
      const Field& field = fields_[variables[nearest_key(key, count)]];
      return field.decode(column(LaneProgram::state_word(field.word))[lane]);
    });
  }

  HWY_INLINE void store(const Instruction& step) const {
    const Word* const keys = column(step.a);
    const Word* const values = column(step.b);
    const Field* const fields = fields_ + step.k;
    const Register first_word = program_->new_state_word(0);
    for (Word lanes = active_ & masks_[step.c]; lanes != 0; lanes &= lanes - 1) {
      const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(lanes);
      const Field& field = fields[keys[lane]];
      Word& word = column(first_word + field.word)[lane];
      word = (word & ~field.bits()) | field.encode(values[lane]);
    }
  }

  HWY_INLINE void evaluate(const Instruction& step) const {
    const Terms& terms = *program_->terms;
    const Term term{static_cast<std::uint32_t>(step.k)};
    std::vector<Int>& operands = memory_->operands;
    operands.resize(step.c);
    fill_active(step, [&, sources = listed(step)](Word, std::size_t lane) {
      for (std::size_t at = 0; at < step.c; ++at) operands[at] = static_cast<Int>(column(sources[at])[lane]);
      return meaning(terms, terms.op(term), operands, terms.numbers(term));
    });
  }

  HWY_INLINE void emit(const Instruction& step, std::uint32_t first_source, Successors& successors) const {
    const auto copy_active = [&](Register from, BigArray<Word>& to) {
      compress(active_, count_, to.room_for(kLanes + kWidth),
               [lanes = column(from)](std::size_t lane) { return load(lanes + lane); });
    };
    const Vector steps =
        hn::Iota(kTag, 0) + all(Successors::step(static_cast<std::uint32_t>(step.k), first_source));
    compress(active_, count_, successors.steps.room_for(kLanes + kWidth),
             [&](std::size_t lane) { return steps + all(lane); });
    if (successors.has_costs) copy_active(step.a, successors.costs);
    if (words_ == 1) copy_active(*listed(step), successors.states);
    for (std::size_t word = 0; words_ > 1 && word < words_; ++word) {
      Word* to = successors.states.room_for(kLanes * words_) + word;
      const Word* const from = column(listed(step)[word]);
      for (Word lanes = active_, stride = words_; lanes != 0; lanes &= lanes - 1, to += stride) {
        *to = from[hwy::Num0BitsBelowLS1Bit_Nonzero64(lanes)];
      }
    }
    successors.resize(successors.size() + hwy::PopCount(active_));
  }

  LaneMachine::Memory* memory_;
  const LaneProgram* program_;
  LaneMachine::Column* registers_;
  Word* masks_;
  const Field* fields_;
  std::size_t words_;
  std::size_t count_;
  Word active_;
};

}  // namespace

HWY_NOINLINE void run_lanes(LaneMachine::Memory& memory, const Word* states, std::size_t count,
                            std::uint32_t first_source, Successors* successors) {
  if (count > kLanes / 2) {
    Pass<true>(memory, states, count).run(first_source, successors);
  } else {
    Pass<false>(memory, states, count).run(first_source, successors);
  }
}

void filter_lanes(LaneMachine::Memory& memory, Successors& successors) {
  const std::size_t words = successors.words;
  for (BigArray<Word>* array : {&successors.states, &successors.steps, &successors.costs})
    array->room_for(kWidth);
  std::size_t kept = 0;
  for (std::size_t first = 0; first < successors.size(); first += kLanes) {
    const std::size_t count = std::min(kLanes, successors.size() - first);
    run_lanes(memory, successors.state(first), count, 0, nullptr);
    const Word chosen = memory.masks[memory.program.result] & first_lanes(count);
    // In place: a store reaches no further than the vector just loaded.
    const auto keep = [&](BigArray<Word>& array) {
      compress(chosen, count, &array[kept],
               [from = &array[first]](std::size_t lane) { return load(from + lane); });
    };
    keep(successors.steps);
    if (successors.has_costs) keep(successors.costs);
    if (words == 1) keep(successors.states);
    Word* to = &successors.states[kept * words];
    for_each_bit(words == 1 ? 0 : chosen, [&](std::size_t lane) {
      for (const Word word : std::span(successors.state(first + lane), words)) *to++ = word;
    });
    kept += hwy::PopCount(chosen);
  }
  successors.resize(kept);
}

}  // namespace btlang::paths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace btlang::paths {

LaneMachine::LaneMachine(LaneProgram program, InstructionSet set)
    : run_(BTLANG_FOR_INSTRUCTION_SET(set, run_lanes)),
      filter_(BTLANG_FOR_INSTRUCTION_SET(set, filter_lanes)) {
  memory_.registers.resize(program.register_count);
  memory_.masks.resize(program.mask_count);
  memory_.masks[kAllLanes] = ~Word{0};
  memory_.program = std::move(program);
}

}  // namespace btlang::paths
#endif
