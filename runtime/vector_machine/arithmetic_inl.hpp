// The part of the vector machine that its hosts share. Highway includes it once for each instruction set.
#if defined(BTLANG_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BTLANG_ARITHMETIC_INL
#undef BTLANG_ARITHMETIC_INL
#else
#define BTLANG_ARITHMETIC_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>

#include "runtime/vector_machine/instruction.hpp"

HWY_BEFORE_NAMESPACE();
namespace btlang::vector_machine::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// For each choice among up to 8 lanes, their numbers in 4 bits each. Highway 1.0's own Compress has such a
// table too, but GCC copies it to the stack on every call.
inline constexpr auto kChosenLanes = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t chosen = 1; chosen < table.size(); ++chosen)
    table[chosen] = table[chosen & (chosen - 1)] << 4U | static_cast<std::uint32_t>(std::countr_zero(chosen));
  return table;
}();

// The numbers of the lanes whose bits are set, packed together.
template <class Tag>
HWY_INLINE hn::Vec<Tag> chosen_lanes(Tag tag, std::size_t bits) {
  return (hn::Set(tag, kChosenLanes[bits]) >> hn::ShiftLeft<2>(hn::Iota(tag, 0))) &
         hn::Set(tag, hn::MaxLanes(tag) - 1);
}

template <class Vector>
HWY_INLINE auto as_signed(Vector vector) {
  return hn::BitCast(hn::RebindToSigned<hn::DFromV<Vector>>(), vector);
}

// Not 0 where the value is above the most, unsigned.
template <class Vector>
HWY_INLINE Vector excess(Vector value, Vector most) {
  return value ^ hn::Min(value, most);
}

// A host has `column(name)`, the aligned lanes of a column, and `for_each_vector(visit)`, which visits the
// first lane of each vector in use. This sets column `out` to `result(a, b, first lane)`.
template <class Tag, class Host, class Result>
HWY_INLINE void fill(Tag tag, const Host& host, const Instruction& step, Result result) {
  const auto* const a = host.column(step.a);
  const auto* const b = host.column(step.b);
  auto* const out = host.column(step.out);
  host.for_each_vector([&](std::size_t at) {
    hn::Store(hn::BitCast(tag, result(hn::Load(tag, a + at), hn::Load(tag, b + at), at)), tag, out + at);
  });
}

template <class Tag, class Host>
HWY_INLINE void run_arithmetic(Tag tag, const Host& host, const Instruction& step) {
  using Vector = hn::Vec<Tag>;
  const Vector m = hn::Set(tag, static_cast<hn::TFromD<Tag>>(step.m));
  const Vector k = hn::Set(tag, static_cast<hn::TFromD<Tag>>(step.k));
  const Vector zero = hn::Zero(tag);
  switch (step.code) {
    case Code::Add: return fill(tag, host, step, [&](Vector a, Vector b, std::size_t) { return a + b + k; });
    case Code::AddScaled:
      return fill(tag, host, step, [&](Vector a, Vector b, std::size_t) { return a + b * m + k; });
    case Code::Product: return fill(tag, host, step, [](Vector a, Vector b, std::size_t) { return a * b; });
    case Code::Min:
      return fill(tag, host, step,
                  [](Vector a, Vector b, std::size_t) { return hn::Min(as_signed(a), as_signed(b)); });
    case Code::Max:
      return fill(tag, host, step,
                  [](Vector a, Vector b, std::size_t) { return hn::Max(as_signed(a), as_signed(b)); });
    case Code::Abs:
      return fill(tag, host, step, [&](Vector a, Vector, std::size_t) {
        return hn::Max(as_signed(a + k), as_signed(zero - a - k));
      });
    case Code::Extract:
      return fill(tag, host, step, [&, shift = static_cast<int>(step.c)](Vector a, Vector, std::size_t) {
        return (hn::ShiftRightSame(a, shift) & m) + k;
      });
    case Code::InRange:
      return fill(tag, host, step, [&](Vector a, Vector, std::size_t) {
        return hn::IfThenElseZero(excess(a + k, m) == zero, hn::Set(tag, 1));
      });
    case Code::Choose:
      return fill(tag, host, step, [&, keys = host.column(step.c)](Vector a, Vector b, std::size_t at) {
        return hn::IfThenElse(as_signed(hn::Load(tag, keys + at)) < as_signed(k), as_signed(a), as_signed(b));
      });
    default: __builtin_unreachable();
  }
}

}  // namespace btlang::vector_machine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
