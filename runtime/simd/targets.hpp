// Include this before hwy/foreach_target.h, so that it compiles the file once for each InstructionSet.
// Highway's own dispatch needs its library, which takes longer to load than the rest of start-up.
#pragma once

#include "runtime/simd/instruction_set.hpp"

#if defined(__x86_64__)
#define HWY_WANT_AVX3_DL
// Better targets have lower bits, so the last term stands for all that newer versions of Highway add.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | (HWY_AVX3_DL - 1))
#else
// The portable version is the only one, and uses the vectors that every such CPU has: NEON on arm64.
#define HWY_COMPILE_ONLY_STATIC
// The loops need vectors that have operators, and a size that the compiler knows.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

// A pointer to the best version of a function in HWY_NAMESPACE that the instruction set can run.
#define BTLANG_FOR_INSTRUCTION_SET(set, function)                                          \
  ::btlang::choose_version(set, &HWY_STATIC_DISPATCH(function), HWY_CHOOSE_AVX2(function), \
                           HWY_CHOOSE_AVX3_DL(function))

namespace btlang {

// A version that was not compiled is null.
template <class Pointer>
Pointer choose_version(InstructionSet set, Pointer portable, decltype(portable) avx2,
                       decltype(portable) avx512) {
  if (set >= InstructionSet::Avx512 && avx512 != nullptr) return avx512;
  return set >= InstructionSet::Avx2 && avx2 != nullptr ? avx2 : portable;
}

}  // namespace btlang
