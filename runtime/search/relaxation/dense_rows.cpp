#include "runtime/search/relaxation/dense_rows.hpp"

#include <array>
#include <numeric>

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/search/relaxation/dense_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace btlang::HWY_NAMESPACE {

double subtract_row(double* target, const double* source, double factor, std::size_t padded_size) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, kRowPadding> tag;
  const auto factors = hn::Set(tag, factor);
  // Each place in a block has its own total, so that the order of addition is the same at any vector width.
  std::array<double, kRowPadding> totals{};
  for (std::size_t place = 0; place < kRowPadding; place += hn::Lanes(tag)) {
    auto total = hn::Zero(tag);
    for (std::size_t at = place; at < padded_size; at += kRowPadding) {
      const auto result = hn::Sub(hn::LoadU(tag, target + at), hn::Mul(factors, hn::LoadU(tag, source + at)));
      hn::StoreU(result, tag, target + at);
      total = hn::Add(total, hn::Mul(result, result));
    }
    hn::StoreU(total, tag, totals.data() + place);
  }
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

}  // namespace btlang::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace btlang {

RowSubtraction row_subtraction() { return BTLANG_FOR_INSTRUCTION_SET(best_instruction_set(), subtract_row); }

}  // namespace btlang
#endif
